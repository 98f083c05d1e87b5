//! Aligns pairs with a built-in method.

use std::sync::OnceLock;
use std::time::Instant;

use plagbench_aligner::{Aligner, Passage, Setup};
use plagbench_corpora::run::{Failure, Found};
use plagbench_corpora::{Annotation, Detection, Span};
use plagbench_embedding::{CachedModel, ModelFiles};
use plagbench_proto as proto;
use plagbench_search::Encoder;

use crate::Error;
use crate::encoder::TokenEncoder;
use crate::pair::PairTask;
use crate::prepared_cache::PreparedCache;

/// A method with each of the run's settings, which all threads of a worker share.
pub(crate) struct LoadedMethod {
    /// Each setup has the digest of the coordinator's model.
    setups: Vec<(Setup, Option<String>)>,
    /// The model is loaded for the first pair, so that a worker that only searches by words needs none.
    aligners: OnceLock<Result<Vec<Aligner>, String>>,
    encoder: OnceLock<Result<TokenEncoder, String>>,
    prepared: PreparedCache,
}

impl LoadedMethod {
    pub fn new(name: &str, settings: &[proto::Setting]) -> Result<Self, Error> {
        let setup = |setting: &proto::Setting| {
            let parameters = Vec::from_iter(setting.parameters.clone());
            Setup::new(name, None, &parameters, setting.seed).map(|setup| (setup, setting.model_digest.clone()))
        };
        let setups = settings.iter().map(setup).collect::<Result<_, _>>()?;
        Ok(Self { setups, aligners: OnceLock::new(), encoder: OnceLock::new(), prepared: PreparedCache::new() })
    }

    /// Loads the model unless it is loaded, and refuses one that is not the coordinator's.
    pub fn load(&self) -> Result<&[Aligner], Error> {
        let load = |(setup, expected): &(Setup, Option<String>)| {
            let digest = setup.model_digest().map_err(|error| error.to_string())?;
            if digest != *expected {
                let [own, expected] = [&digest, expected].map(|digest| digest.as_deref().unwrap_or("none"));
                return Err(format!("this worker's model has the digest {own:.8}, but the run's has {expected:.8}"));
            }
            setup.load().map_err(|error| error.to_string())
        };
        let aligners = self.aligners.get_or_init(|| self.setups.iter().map(load).collect());
        aligners.as_deref().map_err(|cause| Error::Model(cause.clone()))
    }

    /// The sentence model of the first setting, for a search by meaning.
    pub fn encoder(&self) -> Result<&dyn Encoder, String> {
        let load = || {
            // This refuses a model that is not the coordinator's.
            self.load().map_err(|error| error.to_string())?;
            let name = self.setups[0].0.sentence_model().map_err(|error| error.to_string())?.unwrap_or_default();
            let model = ModelFiles::find(&name).and_then(|files| CachedModel::shared(&files));
            model.map(TokenEncoder).map_err(|error| error.to_string())
        };
        Ok(self.encoder.get_or_init(load).as_ref()?)
    }

    pub fn align(&self, pair: &PairTask) -> Result<Found, Failure> {
        let aligner = &self.load().map_err(Failure::inconclusive)?[pair.setting];
        let started = Instant::now();
        let prepare = |document| self.prepared.get(aligner, document).map_err(Failure::conclusive);
        let passages = aligner.align(&prepare(&pair.susp)?, &prepare(&pair.src)?).map_err(Failure::conclusive)?;
        let detections = passages.into_iter().map(detection).collect();
        Ok(Found { detections, seconds: started.elapsed().as_secs_f64(), ..Found::default() })
    }
}

/// A method's passage as the scorer takes it.
pub fn detection(Passage { susp, src, confidence }: Passage) -> Detection {
    let [susp, src] = [susp, src].map(|span| Span { offset: span.offset as u64, length: span.length as u64 });
    Detection { passage: Annotation { susp, src }, confidence }
}
