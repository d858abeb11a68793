"""From eigenvectors to groups: embed, round, refine, score."""
