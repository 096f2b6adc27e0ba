import re

# As text from outside may give one: ASCII digits, and few enough for either database.
PRIMARY_KEY = re.compile(r"[0-9]{1,18}")
