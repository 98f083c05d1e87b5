//! Holds the kernel to its scalar twin, and the twin's arithmetic to the true posterior.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn documents(bags: &[impl AsRef<[u32]>]) -> BagsOfWords {
    let mut documents = BagsOfWords::default();
    bags.iter().for_each(|bag| documents.push(bag.as_ref()));
    documents
}

fn xoshiro128_plus(s: &mut [u32; 4]) -> u32 {
    let (output, shifted) = (s[0].wrapping_add(s[3]), s[1] << 9);
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = s[3].rotate_left(11);
    output
}

/// One run, one token and one topic at a time, with every count taken afresh from the other tokens.
fn scalar_twin(lda: &Lda, run: usize, documents: &BagsOfWords) -> Vec<u8> {
    let MarkovChain { mut topics, mut random } = MarkovChain::start(lda, run, documents);
    let beta_sum = (lda.beta * documents.vocabulary as f64) as f32;
    for range in (0..lda.sweeps).flat_map(|_| &documents.ranges) {
        for token in range.clone() {
            let mut counts = vec![[0.0_f32; 3]; lda.topics];
            for other in (0..topics.len()).filter(|&other| other != token) {
                let [in_document, elsewhere, of_word] = &mut counts[usize::from(topics[other])];
                *(if range.contains(&other) { in_document } else { elsewhere }) += 1.0;
                *of_word += f32::from(documents.tokens[other] == documents.tokens[token]);
            }
            let mut sum = 0.0;
            let add_weight = |[in_document, elsewhere, of_word]: [f32; 3]| {
                let in_topic = in_document + (elsewhere + beta_sum);
                sum += (in_document + lda.alpha as f32) * (of_word + lda.beta as f32) / in_topic;
                sum
            };
            let cumulative: Vec<f32> = counts.into_iter().map(add_weight).collect();
            let threshold = (xoshiro128_plus(&mut random) >> 8) as f32 / (1 << 24) as f32 * sum;
            topics[token] = cumulative.iter().position(|&sum| sum >= threshold).unwrap() as u8;
        }
    }
    topics
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_instruction_set_of_this_processor_gives_the_bits_of_the_scalar_twin(
        bags in prop::collection::vec(prop::collection::vec(0..12_u32, 0..12), 0..6),
        topics in prop::sample::select(vec![1, 2, 7, 10, 30, MAX_TOPICS]),
        priors in prop::array::uniform2(prop::sample::select(vec![1e-6, 0.1, 0.37, 1000.0])),
        sweeps in 0..20_usize,
        runs in 1..20_usize,
        seed: u64,
    ) {
        let documents = documents(&bags);
        let lda = Lda { topics, alpha: priors[0], beta: priors[1], sweeps, runs, seed };
        let expected: Vec<Vec<u8>> = (0..runs).map(|run| scalar_twin(&lda, run, &documents)).collect();
        for (index, kernel) in Kernel::available().enumerate() {
            prop_assert_eq!(&lda.sample(&documents, kernel), &expected, "kernel {}", index);
        }
    }
}

#[test]
fn threads_that_share_the_runs_change_no_bit() {
    let words: Vec<u32> = (0..TOKENS_WORTH_THREADS as u32).map(|token| token % 97).collect();
    let documents = documents(&words.chunks(40).collect::<Vec<_>>());
    let lda = Lda { topics: 4, alpha: 0.1, beta: 0.1, sweeps: 9, runs: 19, seed: 0 };
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| lda.sample(&documents, Kernel::fastest()))
    });
    assert!(one == two && one == five);
}

/// The collapsed joint probability of an assignment, up to a constant, from the Dirichlet integrals.
fn joint(lda: &Lda, documents: &BagsOfWords, assignment: &[usize]) -> f64 {
    // Gamma(prior + n) / Gamma(prior), where n tokens pass the test.
    let rising = |prior: f64, test: &dyn Fn(usize) -> bool| -> f64 {
        (0..assignment.len()).filter(|&token| test(token)).zip(0..).map(|(_, n)| prior + f64::from(n)).product()
    };
    let of_topic = |topic: usize| {
        let has_topic = |token: usize| assignment[token] == topic;
        let document = |range: &Range<usize>| rising(lda.alpha, &|token| has_topic(token) && range.contains(&token));
        let word = |word: u32| rising(lda.beta, &|token| has_topic(token) && documents.tokens[token] == word);
        documents.ranges.iter().map(document).product::<f64>()
            * (0..documents.vocabulary as u32).map(word).product::<f64>()
            / rising(lda.beta * documents.vocabulary as f64, &has_topic)
    };
    (0..lda.topics).map(of_topic).product()
}

/// Pearson's statistic of the runs' last states against the posterior of `model`, in standard deviations.
fn misfit(model: &Lda, documents: &BagsOfWords, last_states: &[Vec<u8>]) -> f64 {
    let places: Vec<usize> = (0..documents.tokens.len() as u32).map(|token| model.topics.pow(token)).collect();
    let states = model.topics.pow(places.len() as u32);
    let mut seen = vec![0.0; states];
    for topics in last_states {
        seen[topics.iter().zip(&places).map(|(&topic, place)| usize::from(topic) * place).sum::<usize>()] += 1.0;
    }
    let assignment = |state: usize| places.iter().map(|place| state / place % model.topics).collect::<Vec<_>>();
    let weights: Vec<f64> = (0..states).map(|state| joint(model, documents, &assignment(state))).collect();
    let scale = last_states.len() as f64 / weights.iter().sum::<f64>();
    let statistic: f64 =
        seen.iter().zip(weights).map(|(n, weight)| (n - weight * scale).powi(2) / (weight * scale)).sum();
    let freedom = (states - 1) as f64;
    (statistic - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn last_states_follow_the_posterior_enumerated_by_brute_force() {
    for (topics, bags) in [(3, [&[0, 0, 1][..], &[1, 2]]), (10, [&[0, 1], &[1]])] {
        let documents = documents(&bags);
        let lda = Lda { topics, alpha: 0.5, beta: 0.3, sweeps: 40, runs: 50, seed: 0 };
        let sample = |seed| Lda { seed, ..lda }.sample(&documents, Kernel::fastest());
        let last_states: Vec<Vec<u8>> = (0..1000).flat_map(sample).collect();
        assert!(misfit(&lda, &documents, &last_states).abs() < 3.5);
        // The test has the power to tell a model with other priors.
        assert!(misfit(&Lda { alpha: 1.0, ..lda }, &documents, &last_states) > 7.0);
        assert!(misfit(&Lda { beta: 0.6, ..lda }, &documents, &last_states) > 7.0);
    }
}
