"""The toolkit of Dima and Massey: noun phrases, ten statistics, and a choice of classifiers."""
