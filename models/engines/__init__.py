"""Ways to run the network: ONNX Runtime on a CPU, torch on a GPU."""
