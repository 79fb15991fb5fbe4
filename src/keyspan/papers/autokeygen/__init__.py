"""AutoKeyGen (Shen et al. 2022), which finds present and absent phrases with no labels."""
