//! English words that say nothing about a text's subject.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Whether `word`, in lower case, is a function word, a very common verb, or a part of a contraction.
pub fn is_stop_word(word: &str) -> bool {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.iter().copied().collect());
    SET.contains(word)
}

#[rustfmt::skip]
const STOP_WORDS: &[&str] = &[
    "a", "about", "above", "across", "after", "afterwards", "again", "against", "all", "almost", "alone", "along",
    "already", "also", "although", "always", "am", "among", "amongst", "an", "and", "another", "any", "anybody",
    "anyhow", "anyone", "anything", "anyway", "anywhere", "are", "aren", "around", "as", "at", "be", "became",
    "because", "become", "becomes", "becoming", "been", "before", "behind", "being", "below", "beneath", "beside",
    "besides", "between", "beyond", "both", "but", "by", "can", "cannot", "could", "couldn", "did", "didn", "do",
    "does", "doesn", "doing", "don", "done", "down", "during", "each", "eg", "either", "else", "elsewhere", "enough",
    "etc", "even", "ever", "every", "everybody", "everyone", "everything", "everywhere", "except", "few", "for", "from",
    "further", "get", "gets", "go", "got", "had", "hadn", "has", "hasn", "have", "haven", "having", "he", "hence",
    "her", "here", "hers", "herself", "him", "himself", "his", "how", "however", "i", "ie", "if", "in", "indeed",
    "instead", "into", "is", "isn", "it", "its", "itself", "just", "last", "least", "less", "let", "ll", "made", "make",
    "many", "may", "me", "meanwhile", "might", "mine", "more", "moreover", "most", "mostly", "much", "must", "my",
    "myself", "namely", "neither", "never", "nevertheless", "next", "no", "nobody", "none", "nor", "not", "nothing",
    "now", "nowhere", "of", "off", "often", "on", "once", "one", "only", "onto", "or", "other", "others", "otherwise",
    "ought", "our", "ours", "ourselves", "out", "over", "own", "per", "perhaps", "put", "quite", "rather", "re", "same",
    "see", "seem", "seemed", "seems", "several", "shall", "she", "should", "shouldn", "since", "so", "some", "somebody",
    "somehow", "someone", "something", "sometimes", "somewhere", "still", "such", "than", "that", "the", "their",
    "theirs", "them", "themselves", "then", "thence", "there", "thereby", "therefore", "therein", "these", "they",
    "this", "those", "though", "three", "through", "throughout", "thus", "till", "to", "together", "too", "toward",
    "towards", "two", "under", "unless", "until", "up", "upon", "us", "ve", "very", "via", "was", "wasn", "we", "well",
    "were", "weren", "what", "whatever", "when", "whence", "whenever", "where", "whereas", "whereby", "wherein",
    "wherever", "whether", "which", "while", "who", "whoever", "whole", "whom", "whose", "why", "will", "with",
    "within", "without", "would", "wouldn", "yet", "you", "your", "yours", "yourself", "yourselves",
];
