//! Jars, images and the local caches of Maven and Gradle, all made for the test.

use std::io::{Cursor, Write};

use flate2::write::ZlibEncoder;
use proptest::prelude::*;
use serde_json::json;

use super::dependencies;
use super::image::Image;
use super::jars::Jars;
use super::repository::Repositories;
use crate::listing::Listing;
use crate::root::Root;
use crate::tests::{Folder, mutated, seeded};

fn jar(entry: &str) -> Vec<u8> {
    archive(&[(entry, b"jarred")])
}

fn archive(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (entry, bytes) in entries {
        writer.start_file(*entry, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// An image that holds only `java.lang.Object`.
fn image(compression: Option<&str>) -> Vec<u8> {
    let mut content = b"object".to_vec();
    if compression.is_some() {
        let header = [0xCAFE_FAFA_u32, 0, 0, 0, 0, 34, 0].map(u32::to_ne_bytes).concat();
        let mut encoder = ZlibEncoder::new([header, vec![1]].concat(), flate2::Compression::fast());
        encoder.write_all(&content).unwrap();
        content = encoder.finish().unwrap();
    }
    let strings = format!("\0java.base\0java/lang\0Object\0class\0{}\0", compression.unwrap_or_default());
    let stored = compression.map_or(0, |_| content.len() as u8);
    let attributes = [1 << 3, 1, 2 << 3, 11, 3 << 3, 21, 4 << 3, 28, 6 << 3, stored, 7 << 3 | 1, 0, 6, 0];
    let tables = [0xCAFE_DADA, 1 << 16, 0, 1, 1, attributes.len() as u32, strings.len() as u32, u32::MAX, 0];
    [&tables.map(u32::to_ne_bytes).concat(), &attributes[..], strings.as_bytes(), &content].concat()
}

#[test]
fn classes_come_from_the_jdk_jars_and_folders() {
    let settings = "jdk = 'jdk'\nclasspath = ['jars/*', 'classes', 'gone.jar', 'A.java']";
    let folder = Folder::with(&[("A.java", ""), ("devirt.toml", settings), ("classes/b/B.class", "loose")]);
    folder.write("jdk/lib/modules", image(Some("zip")));
    folder.write("jars/a.jar", jar("a/b/A$1.class"));
    let (project, _, messages) = folder.load();
    let classes = project.config().class_path.unwrap();
    let read = |name| classes.class_file(name).map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(["java/lang/Object", "a/b/A$1", "b/B"].map(|name| read(name).unwrap()), ["object", "jarred", "loose"]);
    assert_eq!(
        ["java/lang/Object", "java/lang/Other", "a/b/B"].map(|name| classes.has_class(name)),
        [true, false, false]
    );
    assert_eq!(
        ["java/lang", "java", "a/b", "a", "b"].map(|name| classes.has_package(name)),
        [true, false, true, false, true]
    );
    assert!(messages[0].ends_with("it is not a jar") && messages[1].contains("gone.jar is left off the class path"));

    folder.write("jdk/lib/modules.new", image(Some("compact-cp")));
    std::fs::rename(folder.path("jdk/lib/modules.new"), folder.path("jdk/lib/modules")).unwrap();
    assert!(folder.error().contains("--compress=1"));
}

#[test]
fn a_project_without_java_has_no_class_path() {
    assert!(Folder::with(&[("a.cpp", "")]).open().config().class_path.is_none());
}

fn dependency(artifact: &str, rest: &str) -> String {
    format!("<dependency><groupId>org.acme</groupId><artifactId>{artifact}</artifactId>{rest}</dependency>")
}

fn version(version: &str) -> String {
    format!("<version>{version}</version>")
}

fn managing(dependency: String) -> String {
    format!("<dependencyManagement><dependencies>{dependency}</dependencies></dependencyManagement>")
}

fn jars_of(files: &[(&str, &str)]) -> Vec<String> {
    let (project, cache) = (Folder::with(files), Folder::with(&[]));
    let publish = |artifact: &str, version: &str, body: String| {
        let base = format!("maven/org/acme/{artifact}/{version}/{artifact}-{version}");
        cache.write(&format!("{base}.pom"), format!("<project>{body}</project>"));
        cache.write(&format!("{base}.jar"), "");
    };
    let needs = [
        ("log", ""),
        ("junit", "<scope>test</scope>"),
        ("extra", "<optional>true</optional>"),
        ("xml", ""),
        ("web", ""),
    ];
    let needs = needs.map(|(artifact, rest)| dependency(artifact, &(version("1") + rest))).concat();
    publish("web", "2", format!("<dependencies>{needs}</dependencies>"));
    for (artifact, version) in
        [("web", "3"), ("log", "1"), ("log", "1.9"), ("log", "1.10"), ("junit", "1"), ("extra", "1"), ("xml", "1")]
    {
        publish(artifact, version, String::new());
    }
    publish("acme-bom", "1", managing(dependency("web", &version("2"))));
    let log = managing(dependency("log", &version("${log.version}")));
    publish("parent", "1", format!("<properties><log.version>1</log.version></properties>{log}"));
    cache.write("gradle/org.acme/json/4/c0ffee/json-4.jar", "");
    cache.write("gradle/org.acme/json/4/beef/json-4-native.jar", "");
    cache.write("gradle/org.acme/widgets/1/c0ffee/widgets-1.aar", "");
    let moved =
        "<distributionManagement><relocation><artifactId>xml</artifactId></relocation></distributionManagement>";
    cache.write("maven/org/acme/old-xml/1/old-xml-1.pom", format!("<project>{moved}</project>"));
    let available_at = |usage: &str, module: &str| json!({"attributes": {"org.gradle.usage": usage}, "available-at": {"group": "org.acme", "module": module, "version": "1"}});
    let redirects = json!({"variants": [available_at("kotlin-api", "junit"), available_at("java-api", "io-jvm")]});
    cache.write("gradle/org.acme/io/1/c0ffee/io-1.module", redirects.to_string());
    let for_jvm = json!({"variants": [{
        "attributes": {"org.gradle.usage": "java-runtime"},
        "files": [{"name": "io-for-jvm.jar"}],
        "dependencies": [{"group": "org.acme", "module": "log", "version": {"requires": "1.9"}}],
    }]});
    cache.write("gradle/org.acme/io-jvm/1/c0ffee/io-jvm-1.module", for_jvm.to_string());
    cache.write("gradle/org.acme/io-jvm/1/beef/io-for-jvm.jar", "");
    let repositories = Repositories { maven: vec![cache.path("maven")], gradle: vec![cache.path("gradle")] };
    let jars = dependencies::jars(&Listing::walk(Root::find(&project.path("")).unwrap()).unwrap(), &repositories);
    jars.iter().map(|jar| jar.file_stem().unwrap().to_str().unwrap().to_owned()).collect()
}

fn sample_pom() -> String {
    let parent = "<parent><groupId>org.acme</groupId><artifactId>parent</artifactId><version>1</version></parent>";
    let bom = managing(dependency("acme-bom", "<version>${project.version}</version><scope>import</scope>"));
    let web = dependency(
        "web",
        "<exclusions><exclusion><groupId>*</groupId><artifactId>xml</artifactId></exclusion></exclusions>",
    );
    let properties = "<properties><log.version>${v}</log.version><v>1.9</v></properties>";
    format!(
        "<project>{parent}<artifactId>shop</artifactId>{properties}{bom}<dependencies>{web}</dependencies></project>"
    )
}

#[test]
fn maven_follows_parents_properties_imports_and_dependencies() {
    assert_eq!(jars_of(&[("pom.xml", &sample_pom())]), ["web-2", "log-1.9"]);
    for (wanted, chosen) in
        [("[1,2)", "log-1.10"), ("(,1.10)", "log-1.9"), ("1.2", "log-1.9"), ("${unknown}", "log-1.10")]
    {
        let pom = format!("<project><dependencies>{}</dependencies></project>", dependency("log", &version(wanted)));
        assert_eq!(jars_of(&[("pom.xml", &pom)]), [chosen]);
    }
}

#[test]
fn gradle_follows_variables_platforms_and_catalogs() {
    let script =
        "dependencies {\n api platform('org.acme:acme-bom:1')\n api 'org.acme:web'\n api(\"org.acme:log:$logVersion\")
        // api 'org.acme:junit:1'\n api group: 'org.acme', name: 'extra', version: '1'\n}";
    let catalog = "[versions]\njson = '4'\n[libraries]\njson = { module = 'org.acme:json', version.ref = 'json' }";
    let files =
        [("build.gradle", script), ("gradle.properties", "logVersion=1.9"), ("gradle/libs.versions.toml", catalog)];
    assert_eq!(jars_of(&files), ["acme-bom-1", "web-2", "log-1.9", "extra-1", "json-4", "xml-1"]);
}

#[test]
fn a_module_below_src_counts_and_a_fixture_does_not() {
    let needing =
        |artifact| format!("<project><dependencies>{}</dependencies></project>", dependency(artifact, &version("1")));
    let files = [
        ("pom.xml", "<project/>"),
        ("src/core/pom.xml", &needing("log")),
        ("src/core/src/test/resources/pom.xml", &needing("junit")),
    ];
    assert_eq!(jars_of(&files), ["log-1"]);
}

#[test]
fn relocations_redirects_classifiers_and_android_archives_are_followed() {
    for (declaration, jars) in [
        ("api 'org.acme:old-xml:1'", &["xml-1"][..]),
        ("api 'org.acme:io:1'", &["io-for-jvm", "log-1.9"]),
        ("api 'org.acme:json:4:native'", &["json-4-native"]),
        ("api name: 'json', group: 'org.acme', classifier: 'native', version: '4'", &["json-4-native"]),
        ("implementation(\"org.acme\", \"log\", \"1.9\")", &["log-1.9"]),
        ("val v = \"1.9\"\nimplementation(group = \"org.acme\", name = \"log\", version = v)", &["log-1.9"]),
        ("api 'org.acme:widgets:1@aar'", &["widgets-1"]),
    ] {
        assert_eq!(jars_of(&[("build.gradle", declaration)]), jars, "{declaration}");
    }
}

#[test]
fn the_local_repository_may_be_named_through_the_environment() {
    for (stated, expected) in [("${env.HOME}/jars", "elsewhere/jars"), ("${user.home}/jars", "jars")] {
        let settings = format!("<settings><localRepository>{stated}</localRepository></settings>");
        let home = Folder::with(&[(".m2/settings.xml", &settings)]);
        let variable = |name: &str| (name == "HOME").then(|| home.path("elsewhere").display().to_string());
        assert_eq!(Repositories::in_home(&home.path(""), &variable).maven[0], home.path(expected));
    }
}

#[test]
fn classes_are_found_in_nested_jars_and_under_versions() {
    let folder = Folder::with(&[("A.java", ""), ("devirt.toml", "classpath = ['app.jar']")]);
    let entries: [(&str, &[u8]); 6] = [
        ("BOOT-INF/lib/inner.jar", &jar("inner/A.class")),
        ("BOOT-INF/classes/own/A.class", b"own"),
        ("META-INF/versions/9/new/A.class", b"9"),
        ("META-INF/versions/11/new/A.class", b"11"),
        ("META-INF/versions/11/both/A.class", b"11"),
        ("both/A.class", b"any"),
    ];
    folder.write("app.jar", archive(&entries));
    folder.write("libs/ui.aar", archive(&[("classes.jar", &jar("ui/A.class"))]));
    let classes = folder.open().config().class_path.unwrap();
    for (package, expected) in [("inner", "jarred"), ("own", "own"), ("new", "11"), ("both", "any"), ("ui", "jarred")] {
        let name = format!("{package}/A");
        assert_eq!(classes.class_file(&name).unwrap(), expected.as_bytes());
        assert!(classes.has_class(&name) && classes.has_package(package));
    }
}

#[test]
fn an_android_project_has_the_platform_that_it_is_compiled_for() {
    let sdk = Folder::with(&[]);
    for level in ["9", "33", "34"] {
        sdk.write(&format!("platforms/android-{level}/android.jar"), archive(&[("android/A.class", level.as_bytes())]));
    }
    let folder = Folder::with(&[
        ("app/src/main/java/A.java", ""),
        ("app/src/main/AndroidManifest.xml", ""),
        ("app/build.gradle", "android { compileSdk 33 }"),
        ("local.properties", &format!("sdk.dir={}", sdk.path("").display())),
    ]);
    assert_eq!(folder.open().config().class_path.unwrap().class_file("android/A").unwrap(), b"33");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_image_gives_no_other_class(bytes in prop_oneof![mutated(image(None)), mutated(image(Some("zip")))]) {
        if let Ok(image) = Image::new(bytes) {
            let _ = image.class_file("java/lang/Object");
            prop_assert!(!image.has_class("java/util/List"));
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_damaged_jar_gives_its_class_whole_or_not_at_all(bytes in mutated(jar("a/A.class"))) {
        let folder = Folder::with(&[]);
        folder.write("a.jar", bytes);
        let jars = Jars::new([folder.path("a.jar")].into_iter());
        let read = jars.class_file("a/A");
        prop_assert!(read.is_none_or(|bytes| bytes == b"jarred" && jars.has_class("a/A") && jars.has_package("a")));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_damaged_build_file_gives_each_jar_once(bytes in mutated(sample_pom().into())) {
        let text = String::from_utf8_lossy(&bytes);
        let jars = jars_of(&[("pom.xml", &text), ("build.gradle", &text)]);
        prop_assert_eq!(std::collections::BTreeSet::from_iter(&jars).len(), jars.len());
    }
}
