"""Better partitions from good ones."""
