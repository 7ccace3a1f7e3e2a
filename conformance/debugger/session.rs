#[derive(Clone, Copy, Debug)]
struct Point {
    x: i32,
    y: f64,
}

#[derive(Debug)]
enum Shape {
    Empty,
    Dot(Point),
    Line { from: Point, length: u128 },
}

static PRIMES: [u16; 3] = [2, 3, 5];

fn measure<T: Into<i64>>(shape: &Shape, name: &str, corner: Point, extra: T) -> Option<i64> {
    let base = match shape {
        Shape::Empty => return None,
        Shape::Dot(point) => point.x,
        Shape::Line { from, length } => from.x + *length as i32,
    };
    let pair = (base, name.len() > 2);
    let total = i64::from(pair.0) + extra.into() + corner.y as i64;
    Some(total) // stop
}

fn main() {
    let origin = Point { x: -3, y: 2.5 };
    let shapes = [Shape::Line { from: origin, length: 9 }, Shape::Dot(origin), Shape::Empty];
    let mut sum = 0;
    for shape in &shapes {
        let found = measure(shape, "first", origin, PRIMES[1]);
        sum += found.unwrap_or(0);
    }
    println!("{sum} {:?}", shapes[1]); // stop
}
