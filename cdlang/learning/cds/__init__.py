"""The search for common descriptions (CDs). `proposer.propose_cds` is the way in."""
