struct Pen {
  virtual int width();
};
int Pen::width() { return 1; }
int main() { Pen pen; }
