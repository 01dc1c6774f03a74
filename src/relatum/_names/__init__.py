"""The one parser and matcher of proper names, for coreference, speakers, streams and the graph."""
