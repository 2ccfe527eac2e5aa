//! Reads cases from Markdown.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::{fs, io};

use devirt_analysis::Rule;

use crate::expectation::Expectation;

const MARKER: &str = "//?";

/// Each case gets a file with a finding that must appear, so that silence passes none.
const CPP_CONTROL: (&str, &str) = (
    "control.cpp",
    "namespace {
struct Probe { virtual int probed() = 0; };
struct Control : Probe { int probed() override { return 0; } };  //? has final-class
int probe(Control& control) { return control.probed(); }
}
int controlled() { Control control; return probe(control); }
",
);
const JAVA_CONTROL: (&str, &str) = (
    "Control.java",
    "class Control {
  private static class Probe { int probed() { return 0; } }  //? has final-class
  private static int probe(Probe probe) { return probe.probed(); }
  static int controlled() { return probe(new Probe()); }
}
",
);

#[derive(Default)]
pub struct Case {
    /// The last is the control.
    pub files: Vec<CaseFile>,
    pub fixed: Vec<Fixed>,
}

pub struct CaseFile {
    pub name: String,
    /// Without the markers.
    pub text: String,
    /// For each line, as written and as understood.
    pub expectations: Vec<Vec<(String, Expectation)>>,
}

/// The files that `devirt fix` changes, given these options.
pub struct Fixed {
    pub options: &'static [&'static str],
    pub texts: BTreeMap<String, String>,
}

/// The cases of a Markdown file, by heading.
pub fn parse(markdown: &str) -> Vec<(&str, Result<Case, String>)> {
    let mut sections = markdown.split("\n## ");
    let stray = sections.next().filter(|introduction| introduction.contains(MARKER) && introduction.contains("```"));
    let stray = stray.map(|_| ("introduction", Err("expectations stand before the first `## ` heading".to_owned())));
    stray.into_iter().chain(sections.map(|text| (text.lines().next().unwrap_or_default(), Case::parse(text)))).collect()
}

impl Case {
    fn parse(section: &str) -> Result<Self, String> {
        let (mut case, mut lines) = (Self::default(), section.lines());
        while let Some(info) = lines.find_map(|line| line.strip_prefix("```")) {
            let text = String::from_iter(
                lines.by_ref().take_while(|line| !line.starts_with("```")).flat_map(|line| [line, "\n"]),
            );
            match *Vec::from_iter(info.split_whitespace()) {
                [_, name] => case.files.push(CaseFile::parse(name, &text)?),
                [_, name, "fixed"] => case.add_fixed(name, &text, &[])?,
                [_, name, "fixed-unsafe"] => case.add_fixed(name, &text, &["--unsafe-fixes"])?,
                _ => return Err(format!("the fence ```{info} is not `LANGUAGE FILE [fixed|fixed-unsafe]`")),
            }
        }
        if case.fixed.is_empty() && case.files.iter().all(|file| file.expectations.iter().all(Vec::is_empty)) {
            return Err("the case expects nothing".to_owned());
        }
        case.with_control()
    }

    pub fn of_example(rule: &Rule) -> Result<Self, String> {
        if !rule.example.text.contains(&format!("has {}", rule.name)) {
            return Err("the example does not show its rule".to_owned());
        }
        let mut files = vec![CaseFile::parse(rule.example.file_name, rule.example.text)?];
        if let Some(baseline) = rule.example.text.lines().find_map(|line| line.strip_prefix("// devirt-baseline.json:"))
        {
            files.push(CaseFile::parse("devirt-baseline.json", baseline)?);
        }
        Self { files, fixed: Vec::new() }.with_control()
    }

    fn add_fixed(&mut self, name: &str, text: &str, options: &'static [&'static str]) -> Result<(), String> {
        if !self.files.iter().any(|file| file.name == name) || text.contains(MARKER) {
            return Err(format!("the fixed text of {name} must follow that file, and have no expectations"));
        }
        if !self.fixed.iter().any(|fixed| fixed.options == options) {
            self.fixed.push(Fixed { options, texts: BTreeMap::new() });
        }
        let fixed = self.fixed.iter_mut().find(|fixed| fixed.options == options).unwrap();
        fixed.texts.insert(name.to_owned(), text.to_owned());
        Ok(())
    }

    fn with_control(mut self) -> Result<Self, String> {
        let is_java = self.files.iter().any(|file| file.name.ends_with(".java"));
        let (name, text) = if is_java { JAVA_CONTROL } else { CPP_CONTROL };
        self.files.push(CaseFile::parse(name, text)?);
        match self
            .files
            .iter()
            .enumerate()
            .find(|(index, file)| self.files[..*index].iter().any(|each| each.name == file.name))
        {
            Some((_, file)) => Err(format!("there are two files {}", file.name)),
            None => Ok(self),
        }
    }

    pub fn own_files(&self) -> &[CaseFile] {
        &self.files[..self.files.len() - 1]
    }

    pub fn write_to(&self, root: &Path) -> io::Result<()> {
        self.files.iter().try_for_each(|file| {
            let path = root.join(&file.name);
            fs::create_dir_all(path.parent().unwrap())?;
            fs::write(path, &file.text)
        })
    }
}

impl CaseFile {
    fn parse(name: &str, marked: &str) -> Result<Self, String> {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(format!("{name} is not a plain relative path"));
        }
        let (mut text, mut expectations) = (String::new(), Vec::new());
        for (number, line) in (1..).zip(marked.lines()) {
            let (code, marker) =
                line.split_once(MARKER).map_or((line, None), |(code, rest)| (code.trim_end(), Some(rest)));
            let understand = |written: &str| match Expectation::parse(written) {
                Ok(expectation) => Ok((written.to_owned(), expectation)),
                Err(reason) => Err(format!("{name}:{number}: `{written}` {reason}")),
            };
            let written = marker.into_iter().flat_map(|marker| marker.split(';')).map(str::trim);
            expectations.push(written.map(understand).collect::<Result<_, _>>()?);
            text.extend([code, "\n"]);
        }
        Ok(Self { name: name.to_owned(), text, expectations })
    }
}
