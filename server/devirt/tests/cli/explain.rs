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
typedef Tool Item;
#else
typedef struct Kit : Tool {} Item;
#endif
struct Crate {};
int run(Item* item, Tool& tool, Crate& crate) {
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
