import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;

/** Writes and reads beans, and reads, searches, copies and compares their JSON as a tree. */
public class JacksonTrees {
  public static class Item {
    public String name;
    public int count;
    public double price;
    public boolean available;
    public List<Item> parts = new ArrayList<>();
  }

  private static final ObjectMapper MAPPER = new ObjectMapper();

  static Item item(int number, int depth) {
    Item item = new Item();
    item.name = "item " + number;
    item.count = number;
    item.price = number / 4.0;
    item.available = number % 3 == 0;
    for (int i = 0; depth > 0 && i < 6; i++) item.parts.add(item(6 * number + i, depth - 1));
    return item;
  }

  public static void main(String[] arguments) throws Exception {
    Item root = item(1, 4);
    long sum = 0;
    for (int round = 0; round < 25; round++) {
      String text = MAPPER.writeValueAsString(root);
      JsonNode tree = MAPPER.readTree(text);
      sum += MAPPER.readValue(text, Item.class).parts.size() + MAPPER.treeToValue(tree, Item.class).count;
      sum += tree.findValues("price").size() + tree.findParents("none").size() + (tree.deepCopy().equals(tree) ? 1 : 0);
    }
    System.out.println(sum);
  }
}
