"""Encoders of BERT's family: fine-tuned whole, and exported to ONNX. Only this package knows their layers."""
