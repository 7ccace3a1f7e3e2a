//! Compares the searchers of the crate `memchr`, for SSE2 and for AVX2, with plain loops.

use memchr::arch::x86_64::{avx2, sse2};

macro_rules! check_searchers {
    ($extension:ident, $text:ident, $needles:ident) => {{
        use $extension::memchr::{One, Three, Two};
        let [a, b, c] = $needles;
        let places = |count: usize| {
            let is_found = |&at: &usize| $needles[..count].contains(&$text[at]);
            (0..$text.len()).filter(is_found).collect::<Vec<_>>()
        };
        let (one, two, three) = (One::new(a), Two::new(a, b), Three::new(a, b, c));
        let (one, two, three) = (one.unwrap(), two.unwrap(), three.unwrap());
        assert!(one.iter($text).eq(places(1)));
        assert!(two.iter($text).eq(places(2)));
        assert!(three.iter($text).eq(places(3)));
        assert_eq!(one.rfind($text), places(1).pop());
        assert_eq!(two.rfind($text), places(2).pop());
        assert_eq!(three.rfind($text), places(3).pop());
        assert_eq!(one.count($text), places(1).len());

        let word = &$text[$text.len() * 2 / 3..][..($text.len() / 3).min(5)];
        let finder = $extension::packedpair::Finder::new(word);
        if let Some(finder) = finder.filter(|own| own.min_haystack_len() <= $text.len()) {
            let first = $text.windows(word.len()).position(|window| window == word);
            assert_eq!(finder.find($text, word), first);
            assert_eq!(memchr::memmem::find($text, word), first);
        }
        places(3).len()
    }};
}

fn main() {
    let mut state = 1u32;
    let mut draw = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    };
    let all: Vec<u8> = (0..700).map(|_| draw()).collect();
    let (mut short, mut long) = (0, 0);
    for length in (0..140).chain([255, 256, 600]) {
        for start in [0, 1, 15, 31] {
            let (text, needles) = (&all[start..][..length], [draw(), draw(), draw()]);
            short += check_searchers!(sse2, text, needles);
            long += check_searchers!(avx2, text, needles);
            assert_eq!(
                memchr::memchr(needles[0], text),
                text.iter().position(|&it| it == needles[0])
            );
        }
    }
    assert!(short == long && short > 100);
    println!("all agree");
}
