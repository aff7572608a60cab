poolscope_test(links SOURCES link_test.cpp LIBRARIES poolscope_core)
