//! A binomial-tree router and its adapter for tilecheck, with the standard library alone:
//!
//!     rustc -O adapter.rs && tilecheck conform -- ./adapter

use std::collections::HashSet;
use std::io::{stdin, stdout, Write};
use std::panic::catch_unwind;

/// The number or the list of numbers under a key. Route requests are flat enough for this;
/// a project that has a JSON library should use it instead.
fn numbers(request: &str, key: &str) -> Vec<u64> {
    let (_, rest) = request.split_once(&format!("\"{}\":", key)).expect("a key is missing");
    let value = match rest.trim_start().strip_prefix('[') {
        Some(list) => list.split(']').next(),
        None => rest.split([',', '}']).next(),
    };
    value.unwrap().split(',').filter_map(|number| number.trim().parse().ok()).collect()
}

/// The tile's ranks, with the last dimension varying fastest.
fn members(request: &str) -> Vec<u64> {
    let mut ranks = numbers(request, "offset");
    for (size, stride) in numbers(request, "sizes").into_iter().zip(numbers(request, "strides")) {
        ranks = ranks.iter().flat_map(|rank| (0..size).map(move |i| rank + i * stride)).collect();
    }
    ranks
}

/// The live member at position i receives from the one at i without its lowest set bit.
fn route(request: &str) -> String {
    let down: HashSet<u64> = numbers(request, "down").into_iter().collect();
    let live: Vec<u64> = members(request).into_iter().filter(|rank| !down.contains(rank)).collect();
    let steps: Vec<[u64; 2]> = (1..live.len()).map(|i| [live[i & (i - 1)], live[i]]).collect();
    let ingress = live.first().map_or("null".to_string(), u64::to_string);
    format!(r#""ingress":{},"steps":{:?}"#, ingress, steps)
}

fn answer(request: &str) -> String {
    if request.contains(r#""hello""#) {
        r#""name":"binomial","requests":["route"],"down":true"#.to_string()
    } else if request.contains(r#""route""#) {
        catch_unwind(|| route(request)).unwrap_or_else(|_| r#""panic":"route panicked""#.to_string())
    } else {
        r#""unsupported":true"#.to_string()
    }
}

fn main() -> std::io::Result<()> {
    let mut out = stdout().lock();
    for line in stdin().lines() {
        let request = line?;
        writeln!(out, r#"{{"id":{},{}}}"#, numbers(&request, "id")[0], answer(&request))?;
        out.flush()?;
    }
    Ok(())
}
