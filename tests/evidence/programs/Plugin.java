/** Compiled with the program, but kept out of the project. */
class Plugin extends Shares.Plain {
  @Override public int next() { return 2; }

  public static void main(String[] arguments) {
    Shares.current = new Plugin();
    Shares.main(arguments);
  }
}
