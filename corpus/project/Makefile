CFLAGS = -O2 -MD
CXXFLAGS = $(CFLAGS)

sums: main.o checksum.o
	$(CXX) $(CXXFLAGS) $^ -o $@

-include *.d
