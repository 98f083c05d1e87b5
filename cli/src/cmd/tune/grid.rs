//! The settings that `--grid` flags span.

use crate::cmd::flags::method::key_value;
use crate::cmd::output::Usage;
use crate::job::{DetectorSpec, Program, Setting};

const SEED: &str = "seed";
const MAX_SETTINGS: usize = 10_000;

/// One `--grid` flag.
#[derive(Clone)]
pub struct GridAxis {
    key: String,
    values: Vec<String>,
}

pub fn axis(text: &str) -> Result<GridAxis, String> {
    let (key, values) = key_value(text)?;
    Ok(GridAxis { key, values: values.split(',').map(|value| value.trim().to_owned()).collect() })
}

pub struct Grid {
    program: Program,
    /// The values from `--set`, which all settings share.
    fixed: Vec<(String, String)>,
    /// Each combination of the values that vary, as they were typed. The seed is not among them, since it is never
    /// something to pick the best of.
    pub settings: Vec<Vec<(String, String)>>,
    pub seeds: Vec<u64>,
}

impl Grid {
    /// Varies the one setting of `base`.
    pub fn new(base: &DetectorSpec, axes: &[GridAxis]) -> Result<Self, Usage> {
        if axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.values.len())) > MAX_SETTINGS {
            return Err(Usage(format!("a grid may have up to {MAX_SETTINGS} settings")));
        }
        let Setting { values: fixed, seed } = base.settings[0].clone();
        let (mut settings, mut seeds) = (vec![Vec::new()], vec![seed]);
        for (index, GridAxis { key, values }) in axes.iter().enumerate() {
            if axes[..index].iter().any(|axis| axis.key == *key) || fixed.iter().any(|(other, _)| other == key) {
                return Err(Usage(format!("`{key}` is given twice: list all its values in one --grid")));
            }
            if key == SEED {
                let seed = |value: &String| {
                    value.parse().map_err(|_| Usage(format!("a seed is a whole number, not `{value}`")))
                };
                seeds = values.iter().map(seed).collect::<Result<_, _>>()?;
                continue;
            }
            let with = |setting: &[_], value: &String| [setting, &[(key.clone(), value.clone())]].concat();
            settings =
                settings.iter().flat_map(|setting| values.iter().map(move |value| with(setting, value))).collect();
        }
        Ok(Self { program: base.program.clone(), fixed, settings, seeds })
    }

    /// Each setting with the first seed, then each with the next.
    pub fn seeded_settings(&self) -> Vec<Setting> {
        let seeded = |&seed: &u64| {
            self.settings.iter().map(move |varied| Setting { values: [&self.fixed[..], varied].concat(), seed })
        };
        self.seeds.iter().flat_map(seeded).collect()
    }

    /// What to give `run` to get this setting. An outside detector's command line is left out, as it may hold a secret.
    pub fn flags(&self, setting: usize) -> String {
        let mut flags = Vec::new();
        if let Program::Method { name, preset } = &self.program {
            flags.push(format!("--method {name}"));
            flags.extend(preset.iter().map(|preset| format!("--preset {preset}")));
        }
        for (key, value) in self.fixed.iter().chain(&self.settings[setting]) {
            let [key, value] = [key, value].map(|text| shlex::try_quote(text).expect("an argument holds no NUL"));
            flags.push(format!("--set {key}={value}"));
        }
        if let [seed] = self.seeds[..] {
            flags.push(format!("--seed {seed}"));
        }
        flags.join(" ")
    }
}
