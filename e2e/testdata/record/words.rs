// Spends its time in the standard library, on behalf of a few lines. The argument is the number of rounds.
use std::collections::BTreeMap;

fn main() {
    let rounds: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let (mut state, mut total) = (1u32, 0);
    for _ in 0..rounds {
        let mut words = Vec::new();
        for _ in 0..5000 {
            state = state.wrapping_mul(1664525).wrapping_add(1013904223);
            words.push(format!("a rather long word {}", (state >> 8) % 2000));
        }
        let mut counts = BTreeMap::new();
        for word in &words {
            *counts.entry(word.as_str()).or_insert(0) += 1;
        }
        total += counts.len();
        words.sort();
        total += words[0].len();
    }
    println!("{}", total);
}
