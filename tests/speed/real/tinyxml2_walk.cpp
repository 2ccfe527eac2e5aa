// Parses a play, then searches it, walks it, copies it and prints it.
#include <cstdio>
#include <cstring>
#include <string>

#include "tinyxml2.h"

using namespace tinyxml2;

static long count_lines(const XMLElement* element) {
  long count = 0;
  for (const XMLElement* line = element->FirstChildElement("LINE"); line; line = line->NextSiblingElement("LINE")) {
    count += line->GetText() ? std::strlen(line->GetText()) : 0;
  }
  for (const XMLElement* child = element->FirstChildElement(); child; child = child->NextSiblingElement()) {
    count += count_lines(child);
  }
  return count;
}

int main(int, char** arguments) {
  long sum = 0;
  for (int round = 0; round < 60; ++round) {
    XMLDocument document, copy;
    if (document.LoadFile((std::string(arguments[1]) + "/resources/dream.xml").c_str()) != XML_SUCCESS) return 1;
    for (int query = 0; query < 10; ++query) sum += count_lines(document.RootElement());
    document.DeepCopy(&copy);
    XMLPrinter printer;
    copy.Print(&printer);
    sum += printer.CStrSize();
  }
  std::printf("%ld\n", sum);
}
