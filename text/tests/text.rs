//! Words, sentences and paragraphs, as their users see them.

use plagbench_text::{Document, Words, readable};

fn spellings(text: &str) -> String {
    Words::new(text).spellings().collect::<Vec<_>>().join(" ")
}

#[test]
fn decimals_and_words_hyphenated_at_a_line_end_are_whole() {
    assert_eq!(spellings("Kra-\r\n  gen, well-known 13.4 5. 6"), "kragen well known 134 5 6");
}

#[test]
fn case_accents_and_invisible_characters_change_no_spelling() {
    for [one, other] in [
        ["ἡ γυνὴ νῦν ὕμνους ἄδει", "Η ΓΥΝΗ ΝΥΝ ΥΜΝΟΥΣ ΑΔΕΙ"],
        ["Straße", "STRASSE"],
        ["сорок журналов", "СОРОК ЖУРНАЛОВ"],
        ["naïve ﬁancée", "nai\u{200b}ve fiance\u{301}e"],
        ["한국", "\u{1112}\u{1161}\u{11ab}\u{1100}\u{116e}\u{11a8}"],
        ["ٱلْكِتَٰبُ ٱلَّذِى", "الكتاب الذي"],
    ] {
        assert_eq!(spellings(one), spellings(other));
    }
}

#[test]
fn a_language_is_spelt_alike_in_both_its_scripts() {
    for [one, other] in [
        [
            "Жена чита љубавну причу, а ђаци ћуте у ходнику школе",
            "Žena čita ljubavnu priču, a đaci ćute u hodniku škole",
        ],
        ["नदी वनं गच्छति कृष्णः", "nadī vanaṃ gacchati kṛṣṇaḥ"],
        ["學習漢語", "学习汉语"],
        ["ひらがな", "ヒラガナ"],
    ] {
        assert_eq!(spellings(one).replace(' ', ""), spellings(other).replace(' ', ""));
    }
}

#[test]
fn a_look_alike_letter_is_read_in_the_alphabet_of_its_word() {
    assert_eq!(spellings("thе сорy оf а рареr"), "the copy of a paper");
    assert_eq!(spellings("пpocтoй cоp"), spellings("простой сор"));
}

#[test]
fn markup_is_no_word_but_text_that_resembles_it_is() {
    for (text, expected) in [
        ("<p class=\"x y\">Owls&nbsp;hunt<br/></p>", "owls hunt"),
        (
            "\\usepackage[T1]{fontenc}\\emph{Owls} hunt~\\cite{a, b}\\footnote{by ear} $\\frac{\\pi}{2}$",
            "owls hunt by ear pi 2",
        ),
        ("7\r\n00:00:01,000 --> 00:00:02,500\r\nOwls<00:00:01.5><c> hunt</c>\n[01:02.50]by ear", "owls hunt by ear"),
        ("\\endnote{Owls hunt} &#233;;\n00:01.000 --> 00:02.000 align:start by ear", "owls hunt 233 by ear"),
        ("if a<b and c>d, see [3:16] by R&D; 7\n8", "if a b and c d see 3 16 by r d 7 8"),
    ] {
        assert_eq!(spellings(text), expected);
    }
}

#[test]
fn sentences_end_at_the_full_stops_of_any_script_and_not_at_initials() {
    for sentences in [
        ["We all met Dr. J. Watt at the mill.", "He was late for tea!"],
        ["Ես գնում եմ տուն։", "Նա կարդում է գիրք։"],
        ["እኔ ወደ ቤት እሄዳለሁ።", "እሱ አዲስ መጽሐፍ ያነባል።"],
        ["ខ្ញុំទៅផ្សារជាមួយមិត្តភក្តិរបស់ខ្ញុំនៅថ្ងៃនេះ។", "គាត់អានសៀវភៅនៅក្នុងបណ្ណាល័យរៀងរាល់ថ្ងៃ។"],
        ["ကျွန်တော် ဒီနေ့ ဈေးကို သွားမယ်။", "သူ စာကြည့်တိုက်မှာ စာအုပ် ဖတ်နေတယ်။"],
        ["渡船停运了。", "大家只好步行。"],
    ] {
        let document = Document::new(sentences.join(" "));
        assert!(document.sentence_spans().map(|span| &document.text[span.range()]).eq(sentences), "{sentences:?}");
    }
}

#[test]
fn a_line_break_ends_a_paragraph_unless_the_text_is_hard_wrapped() {
    let paragraphs = |text: &str| Document::new(text).paragraphs.len();
    assert_eq!(paragraphs("Owls hunt by ear.\nVoles hide under snow."), 2);
    assert_eq!(paragraphs("Owls hunt\nby ear.\nVoles hide\nunder snow."), 1);
    assert_eq!(paragraphs(" … "), 0);
}

#[test]
fn a_text_past_the_limit_has_no_words() {
    assert_eq!([2, 3].map(|most| Words::at_most("one two three", most).is_some()), [false, true]);
}

#[test]
fn a_sentence_is_readable_however_it_is_set_or_disguised() {
    for [written, read] in [
        [" Die Fäh-\r\n  re  fuhr\nNord-\nWest. ", "Die Fähre fuhr Nord- West."],
        ["Die Fäh\u{ad}re f\u{200b}u\u{200d}h\u{feff}r.", "Die Fähre fuhr."],
        ["Th\u{435} f\u{435}rry \u{421}r\u{43e}ssed \u{430} river.", "The ferry Crossed a river."],
        ["\u{41f}apo\u{43c} идёт в Tallinn.", "Паром идёт в Tallinn."],
        ["ÜBER DAS EIS, ПО ЛЬДУ.", "Über das eis, по льду."],
        ["كَتَبَ، שָׁלוֹם־", "كتب، שלום־"],
    ] {
        assert_eq!(readable(written), read);
    }
    for usual in ["", "The NASA and UNESCO reports.", "cafe\u{301} हिंदी", "می\u{200c}خواهم", "河水结冰。", "ο ποταμός"]
    {
        assert_eq!(readable(usual), usual);
    }
}

#[test]
fn double_spacing_changes_no_sentence_or_paragraph() {
    let segments = |text: &str| {
        let Document { sentences, paragraphs, .. } = Document::new(text);
        [sentences, paragraphs].map(|all| Vec::from_iter((0..all.len()).map(|segment| all.get(segment))))
    };
    let wrapped = "When the river froze the\nferry stopped. The children\ncrossed the ice on foot.\n\nA bridge was built some\nyears later.";
    assert_eq!(segments(wrapped), [vec![0..7, 7..14, 14..21], vec![0..2, 2..3]]);
    let wrapped = [wrapped; 2].join("\n\n");
    assert_eq!(segments(&wrapped.replace('\n', "\n\n")), segments(&wrapped));
    for paragraphs in ["The Ferry\n\n", "x = y + 1\n\n", "It froze. We walked.\n\n", "Read it. News\n\n"] {
        assert_eq!(segments(&paragraphs.repeat(12))[1].len(), 12);
    }
}

#[test]
fn any_number_of_blank_lines_counts_as_one() {
    let words = Words::new("\n\nOne\ntwo\n\n\n\nthree");
    assert_eq!(Vec::from_iter(words.iter().map(|word| word.gap.line_breaks)), [2, 1, 2]);
}
