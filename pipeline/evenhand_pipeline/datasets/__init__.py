"""Data to try evenhand on: public sets that it downloads, and ones that it generates."""
