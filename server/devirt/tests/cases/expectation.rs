//! What a `//?` comment can say of its line.

use devirt_analysis::{Proof, Rule, Verdict};
use serde_json::Value;

pub enum Expectation {
    /// The rule, and a part of its message.
    Has(String, String),
    No(String),
    /// A name, which of its calls on the line is meant, and all that must hold of that one.
    Call(String, usize, Vec<Claim>),
}

#[derive(PartialEq)]
pub enum Claim {
    Plain,
    Count(u64),
    NotComplete,
    May(String),
    Reaches(String),
    Never(String),
    /// A field of the site has this value.
    Field(&'static str, Value),
}

impl Expectation {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let rule = |name: &str| Rule::named(name).map(|rule| rule.name.to_owned()).ok_or("names no rule");
        match &*Vec::from_iter(text.split_whitespace()) {
            ["has", name, message @ ..] => Ok(Self::Has(rule(name)?, message.join(" "))),
            ["no", name] => Ok(Self::No(rule(name)?)),
            [call, words @ ..] if !words.is_empty() => {
                let (name, ordinal) = call.split_once('#').unwrap_or((call, "1"));
                let index = ordinal.parse::<usize>().ok().and_then(|ordinal| ordinal.checked_sub(1));
                let claims = claims(words).ok_or("is no expectation")?;
                Ok(Self::Call(name.to_owned(), index.ok_or("has a bad number after #")?, claims))
            }
            _ => Err("is no expectation"),
        }
    }

    pub fn rule(&self) -> Option<&str> {
        match self {
            Self::Has(rule, _) | Self::No(rule) => Some(rule),
            Self::Call(..) => None,
        }
    }

    /// Given the records of its line.
    pub fn holds(&self, sites: &[&Value], findings: &[&Value]) -> bool {
        match self {
            Self::Has(rule, part) => {
                findings.iter().any(|each| each["rule"] == **rule && text(&each["message"]).contains(part))
            }
            Self::No(rule) => !findings.iter().any(|each| each["rule"] == **rule),
            Self::Call(name, index, claims) => {
                let is_plain = claims.contains(&Claim::Plain);
                let admits_unknown = is_plain || claims.contains(&Claim::Field("verdict", "unknown".into()));
                let mut calls = sites
                    .iter()
                    .filter(|site| site["name"] == **name && (admits_unknown || site["verdict"] != "unknown"));
                calls.nth(*index).map_or(is_plain, |site| claims.iter().all(|claim| claim.holds(site)))
            }
        }
    }

    pub fn actual(&self, sites: &[&Value], findings: &[&Value]) -> String {
        let site = |site: &&Value| {
            let [name, verdict, proof] = ["name", "verdict", "proof"].map(|field| text(&site[field]));
            let world = if site["closed"] == true { "closed" } else { "not closed" };
            format!("{name} is {verdict} by {proof}, {world}, = {} {:?}", site["target_count"], targets(site))
        };
        let finding = |finding: &&Value| format!("{}: {}", text(&finding["rule"]), text(&finding["message"]));
        let all = match self {
            Self::Call(..) => Vec::from_iter(sites.iter().map(site)),
            _ => Vec::from_iter(findings.iter().map(finding)),
        };
        if all.is_empty() { "nothing".to_owned() } else { all.join("; ") }
    }
}

fn claims(mut words: &[&str]) -> Option<Vec<Claim>> {
    if words == ["plain"] {
        return Some(vec![Claim::Plain]);
    }
    let among = |field, value: &str, names: &[&str]| names.contains(&value).then(|| Claim::Field(field, value.into()));
    let mut claims = Vec::new();
    while !words.is_empty() {
        let claim;
        (claim, words) = match words {
            ["open", rest @ ..] => (Claim::NotComplete, rest),
            ["closed", rest @ ..] => (Claim::Field("closed", true.into()), rest),
            [name @ ("invokevirtual" | "invokeinterface"), rest @ ..] => {
                (Claim::Field("instruction", (*name).into()), rest)
            }
            ["=", count, rest @ ..] => (Claim::Count(count.parse().ok()?), rest),
            ["classes", count, rest @ ..] => (Claim::Field("class_count", count.parse::<u64>().ok()?.into()), rest),
            ["is", verdict, rest @ ..] => (among("verdict", verdict, &Verdict::ALL.map(Verdict::name))?, rest),
            ["by", proof, rest @ ..] => (among("proof", proof, &Proof::ALL.map(Proof::name))?, rest),
            ["may", name, rest @ ..] => (Claim::May((*name).to_owned()), rest),
            ["reaches", name, rest @ ..] => (Claim::Reaches((*name).to_owned()), rest),
            ["never", name, rest @ ..] => (Claim::Never((*name).to_owned()), rest),
            _ => return None,
        };
        claims.push(claim);
    }
    Some(claims)
}

impl Claim {
    fn holds(&self, site: &Value) -> bool {
        let is_complete = ["direct", "monomorphic", "polymorphic"].contains(&text(&site["verdict"]));
        let lists = |part: &str| targets(site).iter().any(|name| name.contains(part));
        match self {
            Self::Plain => false,
            Self::Count(count) => site["verdict"] != "open" && site["target_count"] == *count,
            Self::NotComplete => !(is_complete && site["closed"] == true),
            Self::May(part) => !is_complete || lists(part),
            Self::Reaches(part) => lists(part),
            Self::Never(part) => site["verdict"] != "open" && !lists(part),
            Self::Field(field, value) => site[field] == *value,
        }
    }
}

fn targets(site: &Value) -> Vec<&str> {
    site["targets"].as_array().into_iter().flatten().map(|target| text(&target["name"])).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
