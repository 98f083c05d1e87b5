//! The two versions' entries in the registry, with the authors' parameters.

use super::{SanchezPerez, Version};
use crate::aligner::AnyMethod;
use crate::{MethodSpec, Parameter, ParameterKind, Settings};

const MAX_TEXT_MIB: usize = 16;

const ALL_2014: &[Parameter] = &parameters(Version::V2014);

pub(crate) const SPEC_2014: MethodSpec = MethodSpec {
    name: "sanchez-perez-2014",
    about: "The winner of PAN 2014: tf-idf sentence seeds, grown into passages",
    parameters: ALL_2014.split_last().expect("there are some").1,
    presets: &[],
    max_text_mib: MAX_TEXT_MIB,
    revision: 0,
    check: |_| Ok(()),
    model_digest: None,
    load: |settings, _| Ok(build(Version::V2014, settings)),
};

pub(crate) const SPEC_2015: MethodSpec = MethodSpec {
    name: "sanchez-perez-2015",
    about: "The PAN 2014 winner as revised in 2015, with a step for verbatim copies",
    parameters: &parameters(Version::V2015),
    presets: &[],
    max_text_mib: MAX_TEXT_MIB,
    revision: 0,
    check: |_| Ok(()),
    model_digest: None,
    load: |settings, _| Ok(build(Version::V2015, settings)),
};

/// Only the 2015 version has the last of these parameters.
const fn parameters(version: Version) -> [Parameter; 11] {
    const SHARE: ParameterKind = ParameterKind::Real { min: 0.0, max: 1.0 };
    const GAP: ParameterKind = ParameterKind::Count { min: 0, max: 1000 };
    const COUNT: ParameterKind = ParameterKind::Count { min: 1, max: 1000 };
    const LENGTH: ParameterKind = ParameterKind::Count { min: 0, max: 100_000_000 };
    const RATIO: ParameterKind = ParameterKind::Real { min: 0.0, max: 1e6 };
    const fn parameter(
        name: &'static str,
        kind: ParameterKind,
        default: &'static str,
        about: &'static str,
    ) -> Parameter {
        Parameter { name, kind, default, about }
    }
    let (seed_cosine, passage_cosine, lowest_gap) = match version {
        Version::V2014 => ("0.33", "0.4", "2"),
        Version::V2015 => ("0.3", "0.34", "0"),
    };
    [
        parameter("seed_cosine", SHARE, seed_cosine, "cosine that two sentences must exceed to be a seed"),
        parameter("seed_dice", SHARE, "0.33", "Dice coefficient that two sentences must exceed to be a seed"),
        parameter("passage_cosine", SHARE, passage_cosine, "cosine that two passages must exceed"),
        parameter("gap", GAP, "4", "most sentences between neighbouring seeds of a passage"),
        parameter("summary_gap", GAP, "24", "the same when looking for a summary"),
        parameter("lowest_gap", GAP, lowest_gap, "the gap down to which a rejected passage is split again"),
        parameter("min_seeds", COUNT, "1", "fewest seeds in a passage"),
        parameter("min_tokens", COUNT, "3", "a sentence with fewer tokens joins the next"),
        parameter("min_length", LENGTH, "150", "shortest passage, in characters on each side"),
        parameter("summary_ratio", RATIO, "3", "source length over suspicious length from which a pair is a summary"),
        parameter("verbatim_length", LENGTH, "256", "characters that a run of equal words must exceed to be a copy"),
    ]
}

fn build(version: Version, settings: &Settings) -> Box<dyn AnyMethod> {
    Box::new(SanchezPerez {
        version,
        seed_cosine: settings.real("seed_cosine"),
        seed_dice: settings.real("seed_dice"),
        passage_cosine: settings.real("passage_cosine"),
        gap: settings.count("gap"),
        summary_gap: settings.count("summary_gap"),
        lowest_gap: settings.count("lowest_gap"),
        min_seeds: settings.count("min_seeds"),
        min_tokens: settings.count("min_tokens"),
        min_length: settings.count("min_length"),
        summary_ratio: settings.real("summary_ratio"),
        verbatim_length: (version == Version::V2015).then(|| settings.count("verbatim_length")),
    })
}
