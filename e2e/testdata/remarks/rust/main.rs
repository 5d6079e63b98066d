use std::hint::black_box;

type Number = f32;

#[inline(never)]
fn total(values: &[Number]) -> Number {
    values.iter().sum() // hot
}

fn main() {
    let values = vec![1 as Number; 1 << 14];
    for _ in 0..8000 {
        black_box(total(black_box(&values)));
    }
}
