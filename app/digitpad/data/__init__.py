"""What networks learn from: MNIST, Kaggle files, folders, generated digits and lines."""
