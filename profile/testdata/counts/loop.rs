// The counts of this program follow from its text: 100 rounds, of which 34 call third.
fn third(sum: &mut i64, i: i64) {
    *sum += i;
}

fn main() {
    let mut sum = 0;
    for i in 0..100 {
        if i % 3 == 0 {
            third(&mut sum, i);
        } else {
            sum -= 1;
        }
    }
    if sum == 0 {
        println!("never");
    }
}
