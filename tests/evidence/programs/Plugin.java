/** Compiled with the program, but kept out of the project. */
class Plugin extends Shares.Plain {
  @Override public int next() { return 2; }
  static Shares.Plain load() { return new Plugin(); }
}
