//! A loaded method, which prepares texts and aligns them.

use std::any::Any;
use std::sync::Arc;

use crate::passage::to_passages;
use crate::{ExplainedStep, Method, Passage, PreparedDocument, Refusal, Text};

/// A method that is ready to run. [`crate::Setup::load`] makes one.
pub struct Aligner {
    name: &'static str,
    max_text_mib: usize,
    method: Box<dyn AnyMethod>,
    key: PreparationKey,
}

/// Aligners with equal keys can use each other's prepared texts, as most settings of one grid do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PreparationKey(Arc<str>);

/// A text that is ready for either side of any number of pairs. A clone shares the original's memory.
#[derive(Clone)]
pub struct Prepared {
    /// A [`PreparedDocument`] of the method's own type.
    document: Arc<dyn Any + Send + Sync>,
    size_in_bytes: usize,
    key: PreparationKey,
}

impl Prepared {
    /// Roughly the memory that it takes, the text included.
    pub fn size_in_bytes(&self) -> usize {
        self.size_in_bytes
    }
}

impl Aligner {
    pub(crate) fn new(name: &'static str, max_text_mib: usize, method: Box<dyn AnyMethod>) -> Self {
        let key = PreparationKey(format!("{name} {}", method.key()).into());
        Self { name, max_text_mib, method, key }
    }

    pub fn preparation_key(&self) -> &PreparationKey {
        &self.key
    }

    /// Does the work that depends on one text alone.
    pub fn prepare(&self, text: Arc<str>) -> Result<Prepared, Refusal> {
        let Self { name, max_text_mib, .. } = self;
        if text.len() > max_text_mib << 20 {
            let mib = (text.len() as f64 / f64::from(1 << 20) * 10.0).ceil() / 10.0;
            return Err(Refusal(format!("a text has {mib} MiB, and the limit of `{name}` is {max_text_mib} MiB")));
        }
        self.method.prepare_any(Text::new(text), self.key.clone())
    }

    /// The reused passages, sorted by their place in the suspicious text.
    ///
    /// # Panics
    /// If a text was prepared by an aligner with another [`PreparationKey`].
    pub fn align(&self, susp: &Prepared, src: &Prepared) -> Result<Vec<Passage>, Refusal> {
        self.run(susp, src, None)
    }

    /// The passages of [`Self::align`], and the steps that led to them.
    pub fn explain(&self, susp: &Prepared, src: &Prepared) -> Result<(Vec<Passage>, Vec<ExplainedStep>), Refusal> {
        let mut stages = Vec::new();
        Ok((self.run(susp, src, Some(&mut stages))?, stages))
    }

    /// Prepares and aligns two texts that are in no other pair.
    pub fn align_texts(&self, susp: &str, src: &str) -> Result<Vec<Passage>, Refusal> {
        self.align(&self.prepare(susp.into())?, &self.prepare(src.into())?)
    }

    /// Prepares and explains two texts that are in no other pair.
    pub fn explain_texts(&self, susp: &str, src: &str) -> Result<(Vec<Passage>, Vec<ExplainedStep>), Refusal> {
        self.explain(&self.prepare(susp.into())?, &self.prepare(src.into())?)
    }

    fn run(
        &self,
        susp: &Prepared,
        src: &Prepared,
        stages: Option<&mut Vec<ExplainedStep>>,
    ) -> Result<Vec<Passage>, Refusal> {
        assert!(susp.key == self.key && src.key == self.key, "a text was prepared with other settings");
        self.method.align_any([susp, src], stages)
    }
}

/// A [`Method`] with the type of its prepared texts hidden, so that one registry can hold all methods.
pub(crate) trait AnyMethod: Send + Sync {
    fn key(&self) -> String;
    fn prepare_any(&self, text: Text, key: PreparationKey) -> Result<Prepared, Refusal>;
    fn align_any(
        &self,
        texts: [&Prepared; 2],
        stages: Option<&mut Vec<ExplainedStep>>,
    ) -> Result<Vec<Passage>, Refusal>;
}

impl<M: Method> AnyMethod for M {
    fn key(&self) -> String {
        self.preparation_key()
    }

    fn prepare_any(&self, text: Text, key: PreparationKey) -> Result<Prepared, Refusal> {
        let prepared = self.prepare(&text)?;
        let size_in_bytes = text.size_in_bytes() + M::size_in_bytes(&prepared);
        Ok(Prepared { document: Arc::new(PreparedDocument { text, prepared }), size_in_bytes, key })
    }

    fn align_any(
        &self,
        texts: [&Prepared; 2],
        stages: Option<&mut Vec<ExplainedStep>>,
    ) -> Result<Vec<Passage>, Refusal> {
        let [susp, src]: [&PreparedDocument<M::Prepared>; 2] =
            texts.map(|text| text.document.downcast_ref().expect("equal keys mean the same method"));
        Ok(to_passages(&susp.text, &src.text, self.align(susp, src, stages)?))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Aligner, METHODS, Setup};

    fn aligner(method: &str, settings: &[(&str, &str)]) -> Aligner {
        let settings: Vec<_> = settings.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        Setup::new(method, None, &settings, 1).unwrap().load().unwrap()
    }

    /// The methods that need no download.
    fn methods() -> impl Iterator<Item = &'static crate::MethodSpec> {
        METHODS.iter().filter(|spec| spec.name != "semantic")
    }

    #[test]
    fn a_prepared_text_gives_the_same_passages_on_either_side_of_any_pair() {
        let sentence = |n: usize| format!("The kiln{n} of glaze{} fires clay{} by the reed{n}. ", n % 7, n % 11);
        let texts = [0..30, 20..50, 10..25].map(|numbers| numbers.map(sentence).collect::<String>());
        for spec in methods() {
            let aligner = aligner(spec.name, if spec.name.starts_with("topic") { &[("sweeps", "20")] } else { &[] });
            let prepared = texts.each_ref().map(|text| aligner.prepare(text.as_str().into()).unwrap());
            for (susp, src) in [(0, 1), (1, 0), (2, 0), (0, 2), (0, 1)] {
                let found = aligner.align(&prepared[susp], &prepared[src]).unwrap();
                assert!(!found.is_empty(), "{}", spec.name);
                assert_eq!(found, aligner.align_texts(&texts[susp], &texts[src]).unwrap(), "{}", spec.name);
            }
        }
    }

    #[test]
    fn only_settings_that_change_the_preparation_change_its_key() {
        let key = |method, settings: &[_]| aligner(method, settings).preparation_key().clone();
        let default = key("sanchez-perez-2015", &[]);
        assert_eq!(default, key("sanchez-perez-2015", &[("gap", "2")]));
        assert_ne!(default, key("sanchez-perez-2015", &[("min_tokens", "2")]));
        assert_ne!(default, key("sanchez-perez-2014", &[]));
        assert_ne!(key("pan-baseline", &[]), key("pan-baseline", &[("window", "20")]));
    }

    #[test]
    fn a_text_past_the_limit_of_its_method_is_refused() {
        for spec in methods() {
            let (limit, text) = (spec.max_text_mib, "7".repeat((spec.max_text_mib << 20) + 1));
            let refusal = aligner(spec.name, &[]).prepare(text.into()).err().unwrap();
            assert_eq!(refusal.0, format!("a text has {limit}.1 MiB, and the limit of `{}` is {limit} MiB", spec.name));
        }
    }
}
