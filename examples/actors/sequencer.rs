//! Total order from a sequencer: every cast goes by way of the tile's first member.
//!
//!     rustc -o sequencer sequencer.rs
//!     tilecheck explore --actors --tile 3 --cast a:all --cast b:1,2 -- ./sequencer
//!
//! It needs links that keep their order, as `--network unordered` shows. To build with rustc
//! alone it picks values out of the line; a real adapter would use a JSON library.

use std::io::{self, BufRead};

/// Returns the JSON of the first value that has a key. Strings must hold no quotes or brackets.
fn field<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    let (_, rest) = json.split_once(&format!("\"{key}\":"))?;
    let end = match rest.chars().next()? {
        '[' => rest.find(']')? + 1,
        '"' => rest[1..].find('"')? + 2,
        _ => rest.find([',', '}'])?,
    };
    Some(&rest[..end])
}

/// Returns the keys of the reply to a step. No actor needs to remember anything.
fn step(request: &str) -> Option<String> {
    let (_, event) = request.split_once("\"event\":")?;
    let id = field(event, "id")?;
    let Some(to) = field(event, "to") else {
        return Some(format!(r#""deliver":[{id}]"#));
    };
    if field(event, "kind")? == r#""cast""# {
        let sequencer = field(request, "offset")?;
        return Some(format!(r#""send":[[{sequencer},{{"id":{id},"to":{to}}}]]"#));
    }
    let ranks = to.trim_matches(['[', ']'].as_slice()).split(',');
    let sends: Vec<String> = ranks.map(|rank| format!(r#"[{rank},{{"id":{id}}}]"#)).collect();
    Some(format!(r#""send":[{}]"#, sends.join(",")))
}

fn answer(request: &str) -> Option<String> {
    let keys = match field(request, "type")? {
        r#""hello""# => r#""requests":["start","step"],"order":"total""#.to_string(),
        r#""start""# => r#""state":null"#.to_string(),
        _ => format!(r#""state":null,{}"#, step(request)?),
    };
    Some(format!(r#"{{"id":{},{keys}}}"#, field(request, "id")?))
}

fn main() -> io::Result<()> {
    for line in io::stdin().lock().lines() {
        println!("{}", answer(&line?).expect("a request of the protocol"));
    }
    Ok(())
}
