<!DOCTYPE Configure PUBLIC "-//Jetty//Configure//EN" "configure_9_3.dtd">
<Configure id="Server" class="org.eclipse.jetty.server.Server">
  <Call name="addConnector">
    <Arg>
      <New class="org.eclipse.jetty.server.ServerConnector">
        <Arg><Ref refid="Server"/></Arg>
        <Set name="host">127.0.0.1</Set>
      </New>
    </Arg>
  </Call>
  <Set name="handler">
    <New class="org.eclipse.jetty.servlet.ServletContextHandler">
      <Set name="resourceBase"><SystemProperty name="site"/></Set>
      <Call name="addServlet">
        <Arg>org.eclipse.jetty.servlet.DefaultServlet</Arg>
        <Arg>/</Arg>
      </Call>
    </New>
  </Set>
</Configure>
