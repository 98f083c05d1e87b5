use plagbench_generator::characters::{self, INVISIBLE};
use plagbench_generator::sentences::{choose_sentences, sentence_start, split_sentences};
use plagbench_generator::{MarkedText, ObfuscationKind, Vocabulary, wording};
use plagbench_text::ByteSpan;
use rand::RngExt;
use rand::seq::IndexedRandom;
use unicode_security::skeleton;

use crate::support::{SCRIPTS, Script, random};

/// Honest text and passages in turn. Signs that no kind changes stand just outside each passage.
fn essay(script: &Script, seed: u64) -> MarkedText {
    let (mut random, mut essay) = (random(seed), MarkedText::default());
    for _ in 0..3 {
        essay.surround("", &format!("{}\n⟦", script.prose(2, &mut random)));
        essay.push_passage(&script.prose(random.random_range(4..8), &mut random));
        essay.surround("", "⟧\n");
    }
    essay
}

fn passages(marked: &MarkedText) -> Vec<&str> {
    marked.spans.iter().map(|span| &marked.text[span.range()]).collect()
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

/// Whether `new` is what this kind may make of `old`.
fn follows(kind: ObfuscationKind, script: &Script, old: &str, new: &str) -> bool {
    let sentences = |text: &str| Vec::from_iter(text.split_terminator(script.stop).map(|one| one.trim().to_owned()));
    let (before, after) = (sentences(old), sentences(new));
    match kind {
        ObfuscationKind::Invisible => new.replace(INVISIBLE, "") == old,
        ObfuscationKind::Homoglyphs => skeleton(new).eq(skeleton(old)),
        ObfuscationKind::Shuffle => sorted(before.iter()) == sorted(after.iter()),
        ObfuscationKind::Scramble => sorted(old.chars()) == sorted(new.chars()),
        ObfuscationKind::Abridge => {
            let mut rest = before.iter();
            let keeps_ends = before.first() == after.first() && before.last() == after.last();
            keeps_ends && after.iter().all(|kept| rest.any(|sentence| sentence == kept))
        }
        ObfuscationKind::Ocr | ObfuscationKind::Replace | ObfuscationKind::Reword => {
            before.len() == after.len() && new.ends_with(script.stop)
        }
    }
}

#[test]
fn each_kind_keeps_the_truth_exact_in_every_script() {
    for (script, kind) in SCRIPTS.iter().flat_map(|script| ObfuscationKind::ALL.map(|kind| (script, kind))) {
        for (seed, level) in (0..).zip([0.0, 0.02, 0.3, 0.7, 1.0]) {
            let (before, context) = (essay(script, seed), format!("{kind:?} {level} in {}", script.name));
            let [after, again] = [(); 2].map(|()| {
                let mut marked = before.clone();
                kind.apply(&mut marked, level, &mut random(seed));
                marked
            });
            assert_eq!(after, again, "{context}");
            let between_signs = after.text.split('⟦').skip(1).map(|rest| rest.split('⟧').next().unwrap());
            assert_eq!(passages(&after), Vec::from_iter(between_signs), "{context}");
            for (old, new) in passages(&before).into_iter().zip(passages(&after)) {
                assert!(follows(kind, script, old, new), "{context}:\n{old}\n{new}");
            }
            match level {
                0.0 => assert_eq!(after, before, "{context}"),
                0.02 => {}
                _ => assert_ne!(passages(&after), passages(&before), "{context}"),
            }
            let honest = |marked: &MarkedText| marked.text[..marked.spans[0].start].to_owned();
            assert!(kind >= ObfuscationKind::Ocr || honest(&after) == honest(&before), "{context}");
        }
    }
}

#[test]
fn odd_text_and_spans_that_overlap_or_cut_words_lose_no_passage() {
    let pieces =
        ["a", "B", " ", ". ", "\r\n", "\n\n", "½", "ﷺ", "ﬁ", "\u{301}", "<p>", "&amp;", "-\n", "语", "«", "\0", "İ"];
    for seed in 0..150 {
        let mut random = random(seed);
        let text: String = (0..random.random_range(0..60)).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        let mut border = || text.floor_char_boundary(random.random_range(0..=text.len()));
        let spans = [(); 3].map(|()| [border(), border()]).map(|[a, b]| ByteSpan::new(a.min(b), a.max(b)));
        let mut marked = MarkedText { text: text.as_str().into(), spans: spans.into() };
        ObfuscationKind::ALL.into_iter().for_each(|kind| kind.apply(&mut marked, 0.9, &mut random));
        for (old, new) in spans.iter().zip(passages(&marked)) {
            assert_eq!(old.is_empty(), new.is_empty(), "{text:?}");
        }
        assert_eq!(split_sentences(&text).concat(), text);
    }
}

#[test]
fn a_level_is_the_share_that_changes() {
    let (latin, random) = (&SCRIPTS[0], &mut random(1));
    let (text, other) = (latin.prose(200, random), Vocabulary::new(&SCRIPTS[1].prose(9, random)));
    let differing = |new: String, by: &str| {
        let count = text.split(by).zip(new.split(by)).filter(|(old, new)| old != new).count();
        count as f64 / text.split(by).count() as f64
    };
    let lost = |new: String, of: char| 1.0 - new.matches(of).count() as f64 / text.matches(of).count() as f64;
    let shares = [
        differing(wording::replace_words(&text, &other, 0.3, random), " "),
        differing(wording::shuffle_words(&text, 0.3, random), " "),
        differing(wording::shuffle_sentences(&text, 0.3, 5, random), ". "),
        lost(wording::abridge(&text, 0.3, random), '.'),
        lost(characters::misread(&text, 0.3, random), ' '),
        lost(characters::swap_homoglyphs(&text, 0.3, random), 'a'),
    ];
    assert!(shares.iter().all(|share| (share - 0.3).abs() < 0.04), "{shares:?}");
}

#[test]
fn chosen_sentences_are_whole() {
    for script in &SCRIPTS {
        let random = &mut random(2);
        let text = script.prose(30, random);
        let chosen = choose_sentences(&text, 200..400, random);
        assert!(text[chosen.clone()].ends_with(script.stop), "{}", script.name);
        assert!(chosen.start == 0 || text[..chosen.start].trim_end().ends_with(script.stop), "{}", script.name);
        assert_eq!([chosen.start, text.len()], [chosen.start, text.len() + 9].map(|at| sentence_start(&text, at)));
    }
}
