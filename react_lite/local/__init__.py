"""The private server that runs the models on this computer, through our own copy of Ollama."""
