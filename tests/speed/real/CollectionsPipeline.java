import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.commons.collections4.Predicate;
import org.apache.commons.collections4.PredicateUtils;
import org.apache.commons.collections4.TransformerUtils;
import org.apache.commons.collections4.map.CaseInsensitiveMap;
import org.apache.commons.collections4.map.HashedMap;
import org.apache.commons.collections4.map.LRUMap;
import org.apache.commons.collections4.map.LinkedMap;

/** Filters words through combined predicates and iterators, and counts them in maps of four kinds. */
public class CollectionsPipeline {
  public static void main(String[] arguments) {
    List<String> words = new ArrayList<>();
    for (int i = 0; i < 5000; i++) words.add(i % 50 == 0 ? null : "word" + i * 31 % 700);
    Predicate<String> wanted = PredicateUtils.allPredicate(List.of(
        PredicateUtils.notNullPredicate(),
        PredicateUtils.instanceofPredicate(String.class),
        PredicateUtils.notPredicate(PredicateUtils.equalPredicate("word7")),
        PredicateUtils.notPredicate(PredicateUtils.identityPredicate(words.get(1)))));
    long sum = 0;
    for (int round = 0; round < 40; round++) {
      sum += IterableUtils.countMatches(words, wanted);
      List<Map<String, Integer>> maps =
          List.of(new HashedMap<>(), new LinkedMap<>(), new LRUMap<>(500), new CaseInsensitiveMap<>());
      for (Map<String, Integer> counts : maps) {
        Iterator<String> kept = IteratorUtils.transformedIterator(
            IteratorUtils.filteredIterator(words.iterator(), wanted), TransformerUtils.stringValueTransformer());
        while (kept.hasNext()) counts.merge(kept.next(), 1, Integer::sum);
        sum += counts.size();
      }
    }
    System.out.println(sum);
  }
}
