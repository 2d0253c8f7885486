"""The smallest edit that makes a wrong claim right. It only proposes: the kernel checks each repair.

`places` tries every sign, numeral and exponent at the points that `samples` finds. `termwise`
compares a sum with the expansion that it came from. `choosing` ranks what both of them offer.
"""
