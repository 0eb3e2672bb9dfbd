"""The report for a lead, in sentences that every form of it shows alike."""
