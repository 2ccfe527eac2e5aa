//! Unpacks the data of a report's page.

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde_json::Value;

pub fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"<script id="data" type="text/plain">"#).expect("the page has data");
    let packed = BASE64_STANDARD.decode(rest.split_once('<').unwrap().0).unwrap();
    serde_json::from_reader(GzDecoder::new(&packed[..])).unwrap()
}
