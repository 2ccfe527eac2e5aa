import java.io.File;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** Parses real pages, selects from them, and takes their text and their HTML. */
public class JsoupQueries {
  public static void main(String[] arguments) throws Exception {
    String[] pages = {"news-com-au-home", "nyt-article-1", "smh-biz-article-1", "yahoo-article-1"};
    String[] queries = {"a[href]", "div > p", "ul li a", "img[src$=.png]", "h1, h2, h3", "div.story p:has(a)", "#main *"};
    long sum = 0;
    for (int round = 0; round < 4; round++) {
      for (String page : pages) {
        Document document = Jsoup.parse(new File(arguments[0], "src/test/resources/htmltests/" + page + ".html.gz"), "UTF-8");
        for (int i = 0; i < 5; i++) {
          for (String query : queries) sum += document.select(query).size();
        }
        sum += document.text().length() + document.outerHtml().length();
      }
    }
    System.out.println(sum);
  }
}
