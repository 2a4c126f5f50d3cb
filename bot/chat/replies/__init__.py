"""All wording, in Chinese and English, with the charts and workbooks."""
