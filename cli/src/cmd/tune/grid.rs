//! The settings that `--grid` flags span.

use crate::cmd::flags::method::{MethodArgs, key_value};
use crate::cmd::output::Usage;
use crate::job::Setting;

const SEED: &str = "seed";
const MOST_SETTINGS: usize = 10_000;

/// One `--grid` flag.
#[derive(Clone)]
pub struct Axis {
    key: String,
    values: Vec<String>,
}

pub fn axis(text: &str) -> Result<Axis, String> {
    let (key, values) = key_value(text)?;
    Ok(Axis { key, values: values.split(',').map(|value| value.trim().to_owned()).collect() })
}

pub struct Grid {
    /// The parameters that vary. The seed is not one: it is never something to pick the best of.
    pub keys: Vec<String>,
    /// Each combination of their values, as flags.
    pub settings: Vec<MethodArgs>,
    pub seeds: Vec<u64>,
}

impl Grid {
    pub fn new(base: &MethodArgs, axes: &[Axis]) -> Result<Self, Usage> {
        if axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.values.len())) > MOST_SETTINGS {
            return Err(Usage(format!("a grid may have up to {MOST_SETTINGS} settings")));
        }
        let (mut keys, mut settings, mut seeds) = (Vec::new(), vec![base.clone()], vec![base.seed]);
        for (index, Axis { key, values }) in axes.iter().enumerate() {
            if axes[..index]
                .iter()
                .map(|axis| &axis.key)
                .chain(base.set.iter().map(|(key, _)| key))
                .any(|other| other == key)
            {
                return Err(Usage(format!("`{key}` is given twice: list all its values in one --grid")));
            }
            if key == SEED {
                let seed = |value: &String| {
                    value.parse().map_err(|_| Usage(format!("a seed is a whole number, not `{value}`")))
                };
                seeds = values.iter().map(seed).collect::<Result<_, _>>()?;
                continue;
            }
            let with = |setting: &MethodArgs, value: &String| MethodArgs {
                set: [&setting.set[..], &[(key.clone(), value.clone())]].concat(),
                ..setting.clone()
            };
            settings =
                settings.iter().flat_map(|setting| values.iter().map(move |value| with(setting, value))).collect();
            keys.push(key.clone());
        }
        Ok(Self { keys, settings, seeds })
    }

    /// Each setting with the first seed, then each with the next.
    pub fn seeded_settings(&self) -> Vec<Setting> {
        let seeded =
            |&seed: &u64| self.settings.iter().map(move |setting| Setting { values: setting.set.clone(), seed });
        self.seeds.iter().flat_map(seeded).collect()
    }

    /// The setting's values for [`Self::keys`], as they were typed.
    pub fn values(&self, setting: usize) -> &[(String, String)] {
        let set = &self.settings[setting].set;
        &set[set.len() - self.keys.len()..]
    }

    /// What to give `run` to get this setting.
    pub fn flags(&self, setting: usize) -> String {
        let MethodArgs { method, preset, set, .. } = &self.settings[setting];
        let preset = preset.iter().map(|preset| format!(" --preset {preset}"));
        let set = set.iter().map(|(key, value)| format!(" --set {key}={value}"));
        let seed = (self.seeds.len() == 1).then(|| format!(" --seed {}", self.seeds[0]));
        format!("--method {method}{}", preset.chain(set).chain(seed).collect::<String>())
    }
}
