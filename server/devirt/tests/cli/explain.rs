//! `devirt explain` of a project and of a name, the reasons of calls, and the setting that lifts a doubt.

use crate::sandbox::Sandbox;

const CART: &str = "package shop;
// Cart is the class that a resource names.
public class Cart {
  public int total() { return 1; }
  static int bill(Cart cart) { return cart.total() + cart.total(); }
}
";
const BEANS: &str = "<beans>\n<!-- shop.Cart -->\n<bean class=\"shop.Cart\"/>\n</beans>\n";

fn shop(settings: &str) -> Sandbox {
    let settings = format!("world = \"closed\"\n{settings}");
    Sandbox::new(&[("devirt.toml", &settings), ("shop/Cart.java", CART), ("beans [1].xml", BEANS)])
}

#[test]
fn a_bet_has_a_reason_with_its_code_and_its_true_place() {
    let sites = shop("").records("sites");
    assert_eq!(sites[0]["verdict"], "monomorphic");
    assert_eq!(sites[0]["closed"], false);
    assert_eq!(sites[0]["reason"], "`Cart` is named in a resource file, at beans [1].xml:3");
    assert_eq!(sites[0]["reason_code"], "resource");
}

#[test]
fn every_call_that_is_not_closed_has_a_reason() {
    let text = "public interface Port { int read(); }
                class Use { int f(Port p, Lost l, Api a, java.util.List<?> s) { return p.read() + l.read() + a.read() + s.size(); } }";
    let sandbox =
        Sandbox::new(&[("Port.java", text), ("Api.java", "public class Api { public int read() { return 0; } }")]);
    let codes =
        Vec::from_iter(sandbox.records("sites --world open").into_iter().map(|site| site["reason_code"].clone()));
    assert_eq!(codes, ["no-body", "unknown-receiver", "api", "library"]);
}

#[test]
fn the_setting_that_explain_gives_lifts_the_doubt_and_frees_what_it_counted() {
    let sandbox = shop("");
    sandbox.run("explain").exits(0).prints("2 calls, 1 finding: `Cart` is named in a resource file").prints("xml:3:");
    assert_eq!(sandbox.records("check").len(), 0);
    let records = sandbox.records("explain");
    let doubt = records.iter().find(|record| record["kind"] == "doubt").unwrap();

    let lifted = shop(&format!("dismiss = [{}]", doubt["dismiss"].as_str().unwrap()));
    assert_eq!(lifted.records("sites").iter().filter(|site| site["closed"] == true).count(), 2);
    assert_eq!(lifted.records("check").len(), 1);
    lifted.run("explain").prints("none costs a call or a finding");
}

#[test]
fn a_dismissed_template_hides_no_other_in_the_same_instance() {
    let text = "struct Base { virtual int rate() = 0; };
        struct Pump : Base { int rate() override { return 1; } };
        template <class T> struct Tagged : T {};
        struct Maker {
          template <class T> void first() { Tagged<T> tagged; }
          template <class T> void second() { Tagged<T> tagged; }
        };
        template <class T> void both() {
          auto maker = vendor::find<Maker*>();
          maker->template first<T>();
          maker->template second<T>();
        }
        int of(Pump& pump) { return pump.rate(); }
        int main() { Pump pump; both<Pump>(); return of(pump); }";
    let findings = |entries: &str| {
        let settings = format!("world = \"closed\"\ndismiss = [{entries}]");
        Sandbox::new(&[("devirt.toml", &settings), ("main.cpp", text)]).records("check").len()
    };
    assert_eq!(findings("{ through = \"first\" }"), 0);
    assert_eq!(findings("{ through = \"first\" }, { through = \"second\" }"), 1);
}

#[test]
fn a_dismissal_lifts_only_what_meets_all_its_conditions() {
    for entry in ["{ code = \"resource\", files = [\"other.xml\"] }", "{ code = \"script\", files = [\"*.xml\"] }"] {
        assert_eq!(shop(&format!("dismiss = [{entry}]")).records("sites")[0]["closed"], false);
    }
    shop("dismiss = [{}]").run("sites").exits(2).tells("an entry needs");
    shop("dismiss = [{ code = \"resorce\" }]").run("sites").exits(2).tells("did you mean `resource`?");
}

#[test]
fn explain_names_the_targets_and_says_what_is_api() {
    let build =
        "project(geo CXX)\nadd_library(geo geo.cpp)\ninstall(TARGETS geo)\ninstall(FILES geo.h DESTINATION include)\n";
    let header = "struct Shape { virtual int area() { return 0; } };\n";
    let source = "#include \"geo.h\"\nint twice(Shape& shape) { return 2 * shape.area(); }\n";
    let sandbox = Sandbox::new(&[("CMakeLists.txt", build), ("geo.h", header), ("geo.cpp", source)]);
    sandbox
        .run("explain .")
        .exits(0)
        .prints("geo: ")
        .prints("CMakeLists.txt:4")
        .prints("1 bet (1 because a class is API)");
}

#[test]
fn explain_takes_the_name_of_a_class_or_a_method() {
    let sandbox = shop("");
    for name in ["Cart", "shop.Cart", "shop::Cart"] {
        sandbox.run(&format!("explain {name}")).exits(0).prints("`Cart` may have a subclass");
    }
    for name in ["total", "Cart.total", "Cart#total()", "total shop"] {
        assert_eq!(sandbox.records(&format!("explain {name}"))[0]["line"], 4);
    }
    sandbox.run("explain golf.Cart").exits(2).tells("no class, virtual method or folder is called `golf.Cart`");
}

#[test]
fn an_unknown_call_says_what_failed() {
    let cpp = "struct Tool { virtual int use(int); int use(long); virtual Tool* next(); };
#ifdef SMALL
typedef Tool* Item;
#else
typedef struct Kit : Tool {}* Item;
#endif
struct Crate {};
int run(Item item, Tool& tool, Crate& crate) {
  item->use(1);
  auto second = item->next();
  second->use(1);
  crate.lid.use(1);
  return tool.use(sizeof(tool));
}
";
    let java = "import vendor.Shed;
class Main {
  int use(int a) { return a; }
  void run(Shed shed) {
    shed.use(1);
    shed.door().use(1);
    nowhere.use(1);
    use();
  }
}
";
    let sandbox = Sandbox::new(&[("Main.java", java), ("main.cpp", cpp)]);
    let sites = sandbox.records("sites");
    let of_use = sites.iter().filter(|site| site["name"] == "use");
    let expected = [
        "the type `vendor.Shed` was not resolved",
        "the type `vendor.Shed` was not resolved",
        "the name `nowhere` was not resolved",
        "no `use` that fits was found in `Main`",
        "the type `Item` was not resolved",
        "the type `Item` was not resolved",
        "no `lid` that fits was found in `Crate`",
        "the overloads of `use` were not told apart",
    ];
    assert_eq!(Vec::from_iter(of_use.map(|site| site["reason"].as_str().unwrap())), expected);
}

const SHAPE: &str =
    "struct Shape { virtual ~Shape() {} virtual int area() { return 1; } virtual int dead() { return 0; } };
int f(Shape* s) { return s->area(); }
";

/// Dismisses what `explain` prints until it prints no doubt, and gives those entries. Till then `dead` is not unused.
fn dismiss_all(sandbox: &Sandbox) -> Vec<String> {
    let mut entries = Vec::new();
    while let Some(doubt) = sandbox.records("explain").into_iter().find(|record| record["kind"] == "doubt") {
        assert!(!sandbox.run("check").stdout.contains("unused-virtual"), "{doubt}");
        let entry = doubt["dismiss"].as_str().unwrap().to_owned();
        assert!(!entries.contains(&entry), "{entry} lifts nothing");
        entries.push(entry);
        sandbox.write("devirt.toml", format!("dismiss = [{}]", entries.join(", ")));
    }
    entries
}

#[test]
fn each_crossing_in_cpp_is_lifted_by_its_own_dismissal() {
    for (code, expected) in [
        ("vendor::draw(&s); vendor::keep(&s);", &["handed-out draw", "handed-out keep"][..]),
        ("Shape* t = vendor::make(); f(t);", &["handed-in make"]),
        ("f(reinterpret_cast<Shape*>(words));", &["cast"]),
        ("vendor::Mock<Shape> a; vendor::Spy<Shape> b;", &["template-argument Mock", "template-argument Spy"]),
    ] {
        let program = format!("{SHAPE}int main(int, char** words) {{ Shape s; {code} return f(&s); }}\n");
        let sandbox = Sandbox::new(&[("a.cpp", &program)]);
        let brief =
            |entry: &String| Vec::from_iter(entry.split('"').skip(1).step_by(2)).join(" ").replace(" /a.cpp", "");
        let mut entries = Vec::from_iter(dismiss_all(&sandbox).iter().map(brief));
        entries.sort();
        assert_eq!(entries, expected);
        assert_eq!(sandbox.findings("check"), ["a.cpp:1:8 final-class", "a.cpp:1:81 unused-virtual"], "{code}");
    }
}

#[test]
fn an_unused_method_that_a_doubt_holds_back_is_counted() {
    for (code, reason) in
        [("vendor::draw(&s);", "`Shape` is handed to `draw`"), ("lost.dead();", "`dead` is perhaps used")]
    {
        let program = format!(
            "struct Shape {{ virtual ~Shape() {{}} virtual void dead() {{}} }};\nint main() {{ Shape s; {code} }}\n"
        );
        let sandbox = Sandbox::new(&[("a.cpp", &program)]);
        sandbox.run("explain").prints(&format!("0 calls, 1 finding: {reason}"));
        assert_eq!(dismiss_all(&sandbox).len(), 1);
        assert_eq!(sandbox.findings("check"), ["a.cpp:1:49 unused-virtual"]);
    }
}

#[test]
fn an_undefined_variable_hands_its_object_in() {
    let sandbox = Sandbox::new(&[("a.cpp", &format!("{SHAPE}extern Shape* g;\nint main() {{ return f(g); }}\n"))]);
    sandbox.run("explain Shape").prints("`Shape` is handed in by `g`, whose definition is not seen");
}

#[test]
fn what_a_plugin_calls_in_its_host_cannot_be_final() {
    let sandbox = Sandbox::new(&[
        (
            "CMakeLists.txt",
            "project(editor CXX)\nadd_executable(editor main.cpp)\nadd_library(spell MODULE spell.cpp)\n",
        ),
        ("host.h", "struct Host { virtual void log(); };\nHost& host();\n"),
        (
            "main.cpp",
            "#include \"host.h\"\nvoid Host::log() {}\nHost& host() { static Host one; return one; }\nint main() {}\n",
        ),
        ("spell.cpp", "#include \"host.h\"\nvoid start() { host().log(); }\n"),
    ]);
    sandbox.run("explain Host").prints("`Host` cannot be final").prints("undefined symbol  spell.cpp:2:23");
    sandbox.run("explain Host::log").prints("undefined symbol  spell.cpp:2:23");
}

#[test]
fn explain_says_why_an_anchor_and_old_code_get_no_advice() {
    let program = "struct S { virtual void anchor(); virtual int get() { return 1; } };
void S::anchor() {}
int main() { S s; S* p = &s; return p->get(); }
";
    let sandbox = Sandbox::new(&[("a.cpp", program), ("compile_flags.txt", "-std=c++98\n")]);
    for name in ["S", "S::get"] {
        sandbox.run(&format!("explain {name}")).prints("its file is built as C++98, which has no `final`");
    }
    sandbox.run("explain S::anchor").prints("it is an empty key function, which anchors the vtable in one file");
    assert!(!sandbox.run("explain S::get").stdout.contains("key function"));
}
