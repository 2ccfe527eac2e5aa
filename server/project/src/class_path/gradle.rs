//! The dependencies that Gradle's scripts and version catalogs declare, by their usual spellings in Groovy and Kotlin.

use rustc_hash::FxHashMap;

use super::build_file::BuildFile;

/// `group:artifact:version:classifier`, of which the last two may be empty.
#[derive(Debug, PartialEq, Eq)]
pub struct Declared {
    pub group: String,
    pub artifact: String,
    pub version: String,
    pub classifier: String,
    /// A list of versions for others: a platform or a bill of materials.
    pub is_platform: bool,
}

pub fn dependencies(files: &[BuildFile]) -> Vec<Declared> {
    let lines = || files.iter().filter(|file| !file.path.ends_with(".toml")).flat_map(|file| code_lines(&file.text));
    let variables = FxHashMap::from_iter(lines().filter_map(assignment));
    let in_scripts =
        lines().filter(|line| !line.starts_with("classpath")).flat_map(|line| declared_in(line, &variables));
    let catalogs = files.iter().filter(|file| file.path.ends_with(".toml")).filter_map(|file| file.text.parse().ok());
    in_scripts.chain(catalogs.flat_map(|catalog| declared_in_catalog(&catalog))).collect()
}

fn declared_in(line: &str, variables: &FxHashMap<&str, &str>) -> Vec<Declared> {
    let strings = Vec::from_iter(strings(line));
    let notations = match strings[..] {
        ["org.springframework.boot", version] => {
            vec![format!("org.springframework.boot:spring-boot-dependencies:{version}")]
        }
        [_, _, ..] if line.contains("exclude") => strings.iter().take(1).map(|string| string.to_string()).collect(),
        [group, _, ..] if !group.contains(':') => Vec::from_iter(from_parts(line)),
        [] => line.split_once('=').map(|(locked, _)| locked.to_owned()).into_iter().collect(),
        _ => strings.iter().map(|string| string.to_string()).collect(),
    };
    let declared = |notation: &String| {
        let mut declared = Declared::parse(notation)?;
        if let Some(variable) = declared.version.strip_prefix('$') {
            let name = variable.trim_matches(['{', '}']).rsplit('.').next();
            declared.version = name.and_then(|name| variables.get(name)).copied().unwrap_or_default().to_owned();
        }
        declared.is_platform |= line.contains("latform") || line.contains("mavenBom");
        Some(declared)
    };
    notations.iter().filter_map(declared).collect()
}

/// `api("g", "a", "1")` and `api group: 'g', name: 'a', version: v, classifier: 'c'`, in the short notation.
fn from_parts(line: &str) -> Option<String> {
    const PARTS: [&str; 5] = ["group", "name", "version", "configuration", "classifier"];
    let (_, arguments) =
        line.trim_start_matches("dependencies").trim_start_matches([' ', '{']).split_once(['(', ' '])?;
    let mut values = PARTS.map(|_| String::new());
    for (position, argument) in arguments.split(')').next()?.split(',').enumerate() {
        let (index, value) = match argument.split_once([':', '=']) {
            Some((key, value)) => (PARTS.iter().position(|part| key.trim_matches([' ', '(']) == *part), value),
            None => (Some(position), argument),
        };
        if let Some(slot) = index.and_then(|index| values.get_mut(index)) {
            *slot = strings(value).next().map_or_else(|| format!("${}", value.trim()), str::to_owned);
        }
    }
    let [group, name, version, _, classifier] = values;
    Some(format!("{group}:{name}:{version}:{classifier}"))
}

/// All of a catalog's libraries count, as finding which are used would take Gradle.
fn declared_in_catalog(catalog: &toml::Table) -> Vec<Declared> {
    fn version<'a>(catalog: &'a toml::Table, value: &'a toml::Value) -> Option<&'a str> {
        let named = value.get("ref").and_then(|name| catalog.get("versions")?.get(name.as_str()?)).unwrap_or(value);
        named.as_str().or_else(|| ["prefer", "require", "strictly"].iter().find_map(|key| named.get(key)?.as_str()))
    }
    let declared = |library: &toml::Value| {
        let field = |key| library.get(key).and_then(toml::Value::as_str);
        let split = || Some(format!("{}:{}", field("group")?, field("name")?));
        let module = library.as_str().or(field("module")).map(str::to_owned).or_else(split)?;
        let version = library.get("version").and_then(|value| version(catalog, value));
        Declared::parse(&format!("{module}:{}", version.unwrap_or_default()))
    };
    let libraries = catalog.get("libraries").and_then(toml::Value::as_table);
    libraries.into_iter().flat_map(toml::Table::values).filter_map(declared).collect()
}

impl Declared {
    fn parse(notation: &str) -> Option<Self> {
        let is_name =
            |part: &&str| !part.is_empty() && part.chars().all(|next| next.is_alphanumeric() || ".-_".contains(next));
        let mut parts = notation.split('@').next()?.split(':');
        let (group, artifact) = (parts.next().filter(is_name)?, parts.next().filter(is_name)?);
        let is_platform = ["-bom", "-dependencies"].iter().any(|suffix| artifact.ends_with(suffix));
        Some(Self {
            group: group.into(),
            artifact: artifact.into(),
            version: parts.next().unwrap_or("").into(),
            classifier: parts.next().unwrap_or("").into(),
            is_platform,
        })
    }
}

/// `val guava = "33.0"`, `ext.guava = '33.0'`, `guava: '33.0'` or `guava=33.0`.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once(['=', ':'])?;
    let value = value.trim_matches([' ', '"', '\'', ',']);
    Some((name.trim_end().rsplit([' ', '.']).next()?, value))
        .filter(|_| value.starts_with(|first: char| first.is_ascii_digit()))
}

fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r', ';']).map(str::trim).filter(|line| !line.starts_with(['/', '*', '#']))
}

fn strings(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}
