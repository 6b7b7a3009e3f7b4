import "./charts.js";
import "./forms.js";
import "./keys.js";
import "./live.js";
import "./theme.js";
import "./tips.js";
