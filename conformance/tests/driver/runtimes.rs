//! Flags whose code needs a library that only the driver links.

use super::Project;
use anyhow::Result;

const FAULTS: &str = "#include <stdlib.h>
int global[4];
__attribute__((noinline)) int peek(volatile int *p, int i) { return p[i]; }
int main(int count, char **words) {
    int fixed[4] = {0}, varying[count + 2], *heap = calloc(4, 4), kind = *words[1], past = kind == 'n' ? 3 : 4;
    int *places[] = {fixed, varying, heap, global};
    varying[3] = 0;
    if (kind == 'f') free(heap), past = 0, kind = '2';
    if (kind == 'o') return __INT_MAX__ - 1 + count < 0;
    int value = peek(places[kind & 3], past);
    free(heap);
    return value;
}
";

#[test]
fn sanitizers_find_faults_and_their_lines() -> Result<()> {
    let project = Project::new(&[("faults.c", FAULTS)])?;
    for level in ["-O0", "-O2"] {
        project.run(&format!("isel cc --no-fallback -g {level} -fsanitize=address,undefined -fno-sanitize-recover faults.c"))?;
        let run = |kind| project.attempt(&format!("ASAN_OPTIONS=detect_leaks=0 ./a.out {kind}"));
        assert_eq!(run("n")?, (Some(0), String::new()));
        for (kind, cause, place) in [
            ("0", ": stack-buffer-overflow", "faults.c:3"),
            ("1", ": dynamic-stack-buffer-overflow", "faults.c:3"),
            ("2", ": heap-buffer-overflow", "faults.c:5"),
            ("3", ": global-buffer-overflow", "faults.c:10"),
            ("f", ": heap-use-after-free", "faults.c:8"),
            ("o", "signed integer overflow", "faults.c:9"),
        ] {
            let (status, text) = run(kind)?;
            assert!(
                status == Some(1) && text.contains(cause) && text.contains(place),
                "{level}: {text}"
            );
        }
    }
    Ok(())
}

#[test]
fn gprof_counts_the_calls() -> Result<()> {
    let source = "__attribute__((noinline)) double leaf(double a, long b) { return a + b; }
        int main(int count, char **words) { double sum = 0; for (int i = 0; i < 123; i++) sum = leaf(sum, count); return sum != 123; }";
    let project = Project::new(&[("calls.c", source)])?;
    for level in ["-O0", "-O2"] {
        let text = project
            .run(&format!("isel cc --no-fallback -pg {level} calls.c && ./a.out && gprof -bq"))?;
        assert!(
            text.lines().any(|line| line.contains("123/123") && line.contains("main")),
            "{text}"
        );
    }
    Ok(())
}
