"""The Country Eligibility Registry, the frame and the Population Panel."""
