use std::hint::black_box;

struct Counter<T>(T);

impl<T: Copy + Into<u64>> Counter<T> {
    #[inline(never)]
    fn total(&self, text: &[u8]) -> u64 {
        text.split(|b| *b == b' ')
            .map(|word| word.len() as u64 * self.0.into())
            .sum()
    }
}

fn count_words() -> u64 {
    let text = black_box(&b"one two three"[..]);
    Counter(black_box(2u8)).total(text) + Counter(black_box(3u32)).total(text)
}

fn main() {
    println!("{}", count_words());
}
