// Counts and ranks words, with nearly all its time in the standard library.
use std::collections::HashMap;

fn make_words(count: u64) -> Vec<String> {
    (0..count)
        .map(|i| format!("word-{}", i.wrapping_mul(2654435761) % 50021))
        .collect()
}

fn count_words(words: &[String]) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for word in words {
        *counts.entry(word.to_uppercase()).or_insert(0) += 1;
    }
    counts
}

fn main() {
    let count = std::env::args().nth(1).map_or(1_000_000, |n| n.parse().unwrap());
    let mut words = make_words(count);
    let counts = count_words(&words);
    words.sort();
    println!("{} {}", counts.len(), words[words.len() / 2]);
}
