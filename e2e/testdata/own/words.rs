// Counts words on one thread and sorts them on another, with nearly all its time in the standard library.
use std::collections::HashMap;
use std::thread;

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
    let mut words = make_words(std::env::args().nth(1).unwrap().parse().unwrap());
    let counts = count_words(&words);
    let sorter = thread::Builder::new().name("sorter".into()).spawn(move || {
        words.sort();
        words.swap_remove(words.len() / 2)
    });
    println!("{} {}", counts.len(), sorter.unwrap().join().unwrap());
}
